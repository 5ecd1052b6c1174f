"""The idiom of each language that the tagger can detect."""

from plansmith.realizer.english import English
from plansmith.realizer.idiom import German, Idiom, Spanish

IDIOMS: dict[str, Idiom] = {"en": English(), "de": German(), "es": Spanish(), "other": Idiom()}
