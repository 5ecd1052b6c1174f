# Every learned wording, under the facts that it says. One is used only where its `when` holds, and what
# (expects) asks of each of its facts. `support` counts the sentences that have it, of those that could.
# To correct a text, use `reject`, `words` or `patterns` in plan.yaml: those survive learning again.
(expects):
  county: is_text(county)
  people: is_number(people) and people >= 0
  river: is_text(river)
county:
  - {id: "1d44e7", text: "{subject} is a town in {county}", as: predicate, support: 16 of 16, source: t0}
people:
  - {id: "2b167b", text: "{people} inhabitants", as: object, after: "*", frame: has ..., support: 12 of 12, source: t1}
  - {id: c39832, text: "{subject} has {people} inhabitants", as: predicate, frame: has ..., support: 12 of 12, source: t1}
river:
  - {id: "5ad122", text: "{subject} stands on {river}", as: predicate, support: 10 of 10, source: t1}
"(amount)":
  - {id: a845c9, text: "{subject}'s {@label} is {value}", as: further clause, after: "*", cost: 3.3}
  - {id: f5c51e, text: ", whose {@label} is {value}", as: closed next, after: "*", cost: 3.5}
  - {id: "9d55b0", text: "the {@label} of {subject} is {value}", as: clause, cost: 5.0}
  - {id: a845c9, text: "{subject}'s {@label} is {value}", as: clause, cost: 5.1}
  - {id: "17ec6c", text: "the {@label} is {value}", as: further clause, after: "*", cost: 5.6}
"(bare, with no subject)":
  - {id: "0f2707", text: "{@label}: {value}", cost: 5.0}
"(claim)":
  - {id: "5e8ee2", text: "{subject} {@label}", as: predicate, cost: 5.0}
"(count)":
  - {id: "927e94", text: "{subject} has {value} {@label}", as: predicate, frame: has ..., cost: 5.0}
  - {id: "11d942", text: "{value} {@label}", as: object, after: "*", frame: has ..., cost: 5.0}
"(noun and verb)":
  - {id: e0bb5f, text: "{subject}'s {@label} {value}", as: further clause, after: "*", cost: 3.3}
  - {id: "3562bb", text: ", whose {@label} {value}", as: closed next, after: "*", cost: 3.5}
  - {id: e0bb5f, text: "{subject}'s {@label} {value}", as: clause, cost: 4.0}
"(noun)":
  - {id: "84e442", text: "{subject}'s {@label} is {value}", as: further clause, after: "*", cost: 3.3}
  - {id: "260365", text: ", whose {@label} is {value}", as: closed next, after: "*", cost: 3.5}
  - {id: "24c5b0", text: "the {@label} of {subject} is {value}", as: clause, cost: 5.0}
  - {id: "84e442", text: "{subject}'s {@label} is {value}", as: clause, cost: 5.1}
  - {id: "341cf7", text: "the {@label} is {value}", as: further clause, after: "*", cost: 5.6}
"(noun, with no subject)":
  - {id: e30cbd, text: "the {@label} is {value}", as: clause, cost: 5.0}
"(nouns)":
  - {id: b7d934, text: "{subject}'s {@label} are {value}", as: further clause, after: "*", cost: 3.3}
  - {id: f0326b, text: ", whose {@label} are {value}", as: closed next, after: "*", cost: 3.5}
  - {id: c5abc4, text: "the {@label} of {subject} are {value}", as: clause, cost: 5.0}
  - {id: b7d934, text: "{subject}'s {@label} are {value}", as: clause, cost: 5.1}
  - {id: "277e6b", text: "the {@label} are {value}", as: further clause, after: "*", cost: 5.6}
"(nouns, with no subject)":
  - {id: b47b78, text: "the {@label} are {value}", as: clause, cost: 5.0}
"(verb)":
  - {id: f47370, text: "{subject} {@label} {value}", as: predicate, cost: 5.0}
