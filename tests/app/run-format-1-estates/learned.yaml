# Whether each top-level item of a tree is a paragraph.
paragraphs: false

# Message types in the order of saying. Neighbours in one list share a sentence where the
# grammar has one for them. (other types) stands for every type that is not listed.
plan:
  - [acres]
  - [organic]
  - [river]
  - [crops]
  - [herds]
  - [manager]
  - [mouth]
  - [inspected]
  - [ponds]
  - [ponds.fish]
  - [(other types)]

# Types that are never said. To have one said, move it into the plan.
unsaid: []

# Your own sentence for a type, such as  weight: "It weighs {value}."
patterns:

# A shorter text keeps types in this order.
priority: [acres, crops, herds, inspected, manager, organic, ponds, ponds.fish, mouth, river]
