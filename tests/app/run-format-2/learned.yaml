# Whether each top-level item of a tree is a paragraph.
paragraphs: false

# Message types in the order of saying. Neighbours in one list share a sentence where the
# grammar has one for them. (other types) stands for every type that is not listed.
plan:
  - [county]
  - [river]
  - [people]
  - [(other types)]

# Types that are never said. To have one said, move it into the plan.
unsaid: []

# Whether a field that this file does not name is said or unsaid.
other fields: unsaid

# Computed facts, for conditions and patterns, such as  surplus: inflow - outflow
derive:

# Types that are said only where a condition holds, such as  gust: gust >= 20
say:

# Your own words for a value, such as  direction: {NW: northwest}
words:

# Your own wording for a type, such as  weight: "It weighs {value}."
patterns:

# Words, and ids from the phrasebook, that are never used.
reject: []

# A shorter text keeps types in this order.
priority: [county, people, river]
