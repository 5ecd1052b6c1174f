"""One text about a restaurant of E2E, written by hand three times: as a plan, in Jinja2 and in pyrealb."""

from collections.abc import Callable, Mapping
from typing import Any

import jinja2
import pyrealb as p

Writer = Callable[[Mapping[str, str]], str]

PLAN = """\
plan: [[eatType], [food], [priceRange], [area], [near], [familyFriendly], [customer rating]]
patterns:
  eatType: "{subject} is a {value}."
  food:
    - {text: "{subject} serves fast food.", when: value == "fast food"}
    - "{subject} serves {value} food."
  priceRange: "{subject}'s prices are {value}."
  area: "{subject} is in the {value} area."
  near: "{subject} is near {value}."
  familyFriendly:
    - {text: "{subject} welcomes children.", when: value == true}
    - {text: "{subject} does not welcome children.", when: value == false}
  customer rating: "{subject}'s rating is {value}."
"""

_WITH_ARTICLE = ("Crowne Plaza Hotel", "Express by Holiday Inn")
"""Plansmith learns this from the writers."""

_TEMPLATE = """\
{% set subject = cycler(name, *["It"] * 6) %}
{% macro owner() %}{{ "Its" if subject.next() == "It" else name ~ "'s" }}{% endmacro %}
{% if eatType %} {{ subject.next() }} is a{{ "n" if eatType[0] in "aeiou" }} {{ eatType }}.{% endif %}
{% if food %} {{ subject.next() }} serves {{ "fast" if food == "Fast food" else food }} food.{% endif %}
{% if priceRange %} {{ owner() }} prices are {{ priceRange }}.{% endif %}
{% if area %} {{ subject.next() }} is in the {{ area }} area.{% endif %}
{% if near %} {{ subject.next() }} is near {{ "the " if near in with_article }}{{ near }}.{% endif %}
{% if familyFriendly == "yes" %} {{ subject.next() }} welcomes children.{% endif %}
{% if familyFriendly == "no" %} {{ subject.next() }} does not welcome children.{% endif %}
{% if rating %} {{ owner() }} rating is {{ rating }}.{% endif %}
"""


def with_jinja2() -> Writer:
    render = (
        jinja2.Environment(trim_blocks=True).from_string(_TEMPLATE, {"with_article": _WITH_ARTICLE}).render
    )
    return lambda data: render(data, rating=data.get("customer rating")).lstrip()


def with_pyrealb() -> Writer:
    p.loadEn()
    return _sentences


def _sentences(data: Mapping[str, str]) -> str:
    sentences: list[Any] = []

    def subject() -> Any:
        return p.Pro("I").pe(3).g("n") if sentences else p.Q(data["name"])

    def own(noun: str, number: str, value: str) -> Any:
        owner = p.D("my").pe(3).g("n") if sentences else p.Q(data["name"] + "'s")
        return p.S(p.NP(owner, p.N(noun).n(number)), p.VP(p.V("be"), p.Q(value)))

    def says(verb: str, rest: Any) -> Any:
        return p.S(subject(), p.VP(p.V(verb), rest))

    if kind := data.get("eatType"):
        sentences.append(says("be", p.NP(p.D("a"), p.Q(kind))))
    if food := data.get("food"):
        sentences.append(says("serve", p.NP(p.Q("fast" if food == "Fast food" else food), p.N("food"))))
    if price := data.get("priceRange"):
        sentences.append(own("price", "p", price))
    if area := data.get("area"):
        sentences.append(says("be", p.PP(p.P("in"), p.NP(p.D("the"), p.Q(area), p.N("area")))))
    if near := data.get("near"):
        sentences.append(says("be", p.PP(p.P("near"), p.Q("the " * (near in _WITH_ARTICLE) + near))))
    if answer := data.get("familyFriendly"):
        sentences.append(says("welcome", p.NP(p.N("child").n("p"))).typ({"neg": answer == "no"}))
    if rating := data.get("customer rating"):
        sentences.append(own("rating", "s", rating))
    return " ".join(sentence.realize().strip() for sentence in sentences)
