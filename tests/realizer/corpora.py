"""Small simulated corpora for the realizer's tests, and the shortest way from one to a text."""

import random

import yaml

from plansmith.corpus.conditions.tables import Tables
from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.readers.reading import to_record
from plansmith.corpus.tagger.pipeline import tag_corpus
from plansmith.corpus.yaml_files import NodeReader, compose
from plansmith.planner.rules import Vocabulary, read_rules
from plansmith.realizer.induction.pipeline import induce
from plansmith.realizer.learned import Edits
from plansmith.realizer.realizer import Realizer
from plansmith.realizer.settings import RealizerSettings
from plansmith.realizer.text import Omitted
from plansmith.realizer.writer import Writer


def names(seed):
    """An endless supply of distinct invented names."""
    rng, seen = random.Random(seed), set()
    while True:
        name = "".join(rng.choice("bdfgklmnprtvz") + rng.choice("aeiou") for _ in range(3)).title()
        if name not in seen:
            seen.add(name)
            yield name


def realizers(corpus):
    """The realizer of a tagged corpus, and its folds."""
    tables = Tables(facts for facts, _ in corpus.with_facts())
    background, learned, costs = induce(corpus, tables, RealizerSettings())
    return Realizer.compile(background, learned, Edits.none(corpus.domain), costs)


def learn(rows):
    return realizers(tag_corpus([to_record(row) for row in rows]))


def with_patterns(realizer, patterns):
    """The realizer under what a plan has in its section `patterns`."""
    types, node = realizer.background.types, compose(yaml.safe_dump(patterns), "patterns", "plan")
    rules = read_rules(NodeReader("patterns"), {"patterns": node}, Vocabulary(types, realizer.domain))
    return realizer.edited(
        rules.edits(types, LANGUAGES[realizer.language])._replace(roles=realizer.edits.roles)
    )


def write(realizer, row, groups=None, patterns=None):
    """The text for a row. The groups hold numbers of facts; by default all form one, in their order."""
    realizer = with_patterns(realizer, patterns) if patterns else realizer
    writer, facts = Writer(realizer), realizer.domain.facts(to_record(row))
    groups = groups or [[at for at in range(len(facts.facts)) if at != facts.structure.topic]]
    casting = writer.cast(facts, tuple(sorted(at for group in groups for at in group)))
    cover = casting.cover
    planned = tuple(filter(None, (tuple(at for at in group if at in cover.planned) for group in groups)))
    omitted = [Omitted(one, why) for at, why in cover.omitted.items() for one, _ in facts.messages((at,))]
    return writer.write(facts, casting, (planned,) if planned else (), tuple(omitted))


def listed(items, conjunction="and"):
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def cabins(count=80):
    """Fields of every kind, by writers who sometimes skip, gush or contradict the record."""
    rng, name = random.Random(1), names(1)
    rows = []
    for at in range(count):
        data = {
            "name": f"{next(name)} Lodge",
            "style": rng.choice(["alpine", "rustic", "modern", "elegant"]),
            "village": next(name),
            "bedrooms": rng.randint(2, 9),
            "price": rng.randint(40, 2500),
            "pets": rng.random() < 0.5,
            "features": rng.sample(["skis", "sledges", "bicycles", "kayaks", "firewood"], rng.randint(1, 3)),
            "boiler": {"fuel": rng.choice(["oil", "gas", "pellet"]), "power": rng.randint(11, 39)},
            "opened": f"20{rng.randint(10, 23)}-0{rng.randint(1, 9)}-{rng.randint(1, 28):02}",
            "score": rng.randint(41, 99),
        }
        year, month, day = map(int, data["opened"].split("-"))
        month = LANGUAGES["en"].months[month - 1]
        article = "an" if data["style"][0] in "ae" else "a"
        pets = data["pets"] != (at % 17 == 0)
        sentences = [
            f"{data['name']} is {article} {data['style']} cabin in {data['village']}.",
            rng.choice(
                ["It has {bedrooms} bedrooms and costs {price:,} euros a night."] * 2
                + ["It has {bedrooms} bedrooms. It costs {price:,} euros a night."]
            ).format(**data),
            "Pets are welcome." if pets else "Pets are not welcome.",
            f"It offers {listed(data['features'])}.",
            "It is heated by a {power} kW {fuel} boiler.".format(**data["boiler"]),
            f"It opened on {day} {month} {year}.",
            f"It has a {'superb ' * (data['score'] > 64)}guest score of {data['score']}.",
        ]
        if at % 5 == 0:
            del sentences[rng.randrange(2, 7)]
        if at % 9 == 0:
            sentences[0] = sentences[0][:-1] + f" near Lake {next(name)}."
        rows.append({"data": data, "texts": [" ".join(sentences)]})
    return rows


def atlas(count=40):
    """Triples about dishes, bridges, journals and their countries, with the slips that real writers make."""
    rng, name = random.Random(2), names(2)
    rows = []

    def add(triples, *texts):
        rows.append({"triples": [list(triple) for triple in triples], "texts": list(texts)})

    for at in range(count):
        dish, bridge, journal, land, city, herb, chef = (next(name) for _ in range(7))
        issn, length = f"{rng.randint(1000, 9999)}-{rng.randint(1000, 9999)}", rng.randint(100, 900)
        origin, part = (dish, "country", land), (dish, "ingredient", herb)
        add(
            [origin],
            f"{dish} comes from {land}.",
            f"{dish} is a food found in {land}.",
            f"{dish} is from {land}.",
        )
        add([part], f"{dish} contains {herb}.", f"{dish} is a food that contains {herb}.")
        add([part, origin], f"The {next(name)} dish {dish} contains {herb}. It comes from {land}.")
        place, span = (bridge, "country", land), (bridge, "length", length)
        add([place], f"{bridge} stands in {land}.", f"{bridge} is in {land}.")
        add([span, place], f"{bridge} is {length} metres long. It stands in {land}.")
        add([place, (land, "capital", city)], f"{bridge} stands in {land}, where the capital is {city}.")
        add([(land, "capital", city)], f"The capital of {land} is {city}.")
        add([(land, "leader", chef)], f"The leader of {land} is {chef}.")
        add([(land, "rival", city)], f"{land} defeated {city}.")
        add([(chef, "birthPlace", city), (chef, "award", herb)], f"{chef} was born in {city}. He won {herb}.")
        wrong = f"issn number {issn} is the {journal}."
        add(
            [(journal, "issnNumber", issn)],
            wrong if at % 8 == 0 else f"{journal} has the ISSN number {issn}.",
        )
    return rows


def flats(language):
    """The same records described in German ("de"), Spanish ("es") or Italian, which has no tables."""
    rng, name = random.Random(3), names(3)
    wording = {
        "de": "{name} liegt in {ort} und hat {zimmer} Zimmer. Die Miete beträgt {miete} Euro. "
        "Es gibt {extras}. ",
        "es": "{name} está en {ort} y tiene {zimmer} habitaciones. El alquiler es de {miete} euros. "
        "Incluye {extras}. ",
        "it": "{name} si trova a {ort} e ha {zimmer} stanze. Il canone è di {miete} euro. Offre {extras}. ",
    }[language]
    conjunction, extras, yes, no = {
        "de": (
            "und",
            ["Keller", "Garten", "Parkett"],
            "Ein Aufzug ist vorhanden.",
            "Ein Aufzug ist nicht vorhanden.",
        ),
        "es": ("y", ["trastero", "piscina", "internet"], "Hay ascensor.", "No hay ascensor."),
        "it": ("e", ["cantina", "giardino", "terrazza"], "Ascensore presente.", "Solo scale."),
    }[language]
    rows = []
    for _ in range(50):
        data = {
            "name": next(name),
            "ort": next(name),
            "zimmer": rng.randint(2, 7),
            "miete": rng.randint(300, 990) + 0.5,
            "extras": rng.sample(extras, rng.randint(1, 3)),
            "lift": rng.random() < 0.5,
        }
        spelt = data | {
            "miete": f"{data['miete']:.2f}".replace(".", ","),
            "extras": listed(data["extras"], conjunction),
        }
        rows.append({"data": data, "texts": [wording.format(**spelt) + (yes if data["lift"] else no)]})
    return rows
