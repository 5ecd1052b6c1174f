# An edited plan.
paragraphs: true
plan:
  - paragraph:
      - [organic]
      - [acres]
      - [manager]
  - paragraph:
      - [herds]
      - [crops]
      - [ponds]
      - [ponds.fish]
      - [river, mouth]
      - [(other types)]
cases:
  - when: {values: {organic: true}, has: [ponds]}
    plan:
      - paragraph:
          - [acres]
          - [organic]
          - [crops]
          - [herds]
          - [ponds]
          - [ponds.fish]
          - [manager]
unsaid: [inspected]
patterns:
  organic: "Spraying is {value:banned|allowed}."
  manager: "Since {since}, {name} has run the place."
  mouth: "{object} is where {subject} ends."
priority: [acres, herds]
