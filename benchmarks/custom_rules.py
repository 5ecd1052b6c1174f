"""Custom rules for the weather, basketball and shirts corpora: what a team would write in place of learning.

A model wrote each function for its corpus, after reading training texts. They are scored on the dev splits by
the yardstick's functions, as Plansmith is.
"""

import json
import runpy
from typing import Any

from benchmarks.public import data_folder

Data = dict[str, Any]


def weather(data: Data) -> str:
    night, wind, said = "night" in data["period"].lower(), data.get("windSpeed"), []
    chance = round(data.get("precipPotential", {}).get("max", 0), -1)
    kinds = {"rainChance": "showers", "snowChance": "snow", "thunderChance": "thunderstorms"}
    if falls := " and ".join(word for key, word in kinds.items() if data.get(key)):
        said.append(f"A {chance} percent chance of {falls}." if chance else f"A chance of {falls}.")
    sky = {"0-25": ("Sunny", "Mostly clear"), "25-50": ("Mostly sunny", "Partly cloudy")}
    sky |= {"50-75": ("Mostly cloudy",) * 2, "75-100": ("Mostly cloudy", "Cloudy")}
    heat = ("low around {min}" if night else "high near {max}").format(**data["temperature"])
    said.append((sky[data["skyCover"]][night] + ", with a " if "skyCover" in data else "A ") + f"{heat}.")
    if wind:
        points = [{"N": "north", "E": "east", "S": "south", "W": "west"}[c] for c in data.get("windDir", "")]
        toward = f"{''.join(points[:-2])} {''.join(points[-2:])}".strip()
        direction = f"Calm wind becoming {toward}" if wind["min"] < 3 else f"{toward} wind".capitalize()
        speed = "between {min} and {max}" if wind["max"] - wind["min"] > 2 else "around {mean}"
        gusts = f", with gusts as high as {data['gust']['max']} mph" if "gust" in data else ""
        said.append(f"{direction} {speed.format(**wind)} mph{gusts}.")
    return " ".join(said + [f"Chance of precipitation is {chance}%."] * bool(falls and chance >= 20))


def basketball(data: Data) -> str:
    def spelt(count: int, thing: str) -> str:
        words = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
        return f"{words[count] if count < 10 else count} {thing}{'s' * (count != 1)}"

    teams = sorted((data["home"], data["away"]), key=lambda team: -team["points"])
    winner, loser = ("{city} {name} ({wins}-{losses})".format(**team) for team in teams)
    said = [f"The {winner} defeated the {loser} {teams[0]['points']}-{teams[1]['points']} on {data['day']}."]
    for team in teams:
        shooting = "{fg_pct} percent from the field and {threes_pct} percent from three-point range"
        said.append(f"The {team['name']} shot {shooting.format(**team)}.")
        for rank, player in enumerate(sorted(team["players"], key=lambda one: -one["points"])[:4]):
            verb = ("led the way with", "added", "finished with", "chipped in")[rank]
            made = (f"{player[f'{x}_made']}-{player[f'{x}_attempts']}" for x in ("fg", "threes", "ft"))
            points, rebounds, assists = (spelt(player[f"{x}s"], x) for x in ("point", "rebound", "assist"))
            line = (
                f"{points}{' ({} FG, {} 3Pt, {} FT)'.format(*made) * (rank == 0)}, {rebounds} and {assists}"
            )
            said.append(f"{player['name']} {verb} {line}{' off the bench' * (not player['starter'])}.")
    return " ".join(said)


def shirts(data: Data) -> str:
    *others, last = data.get("colours") or [""]
    colours = f"{', '.join(others)} and {last}" if others else last
    kind = " ".join(filter(None, (colours, data.get("pattern"), data.get("occasion"), "shirt"))).capitalize()
    parts = [f"{data[part]} {part}" for part in ("collar", "sleeves", "placket", "hem") if data.get(part)]
    if data["pockets"]:
        parts.append(f"{data['pockets']} patch pocket{'s' * (data['pockets'] > 1)}")
    listed = f"{', '.join(parts[:-1])}, and {parts[-1]}" if len(parts) > 1 else "".join(parts)
    return f"{kind}, has {'a ' * ('collar' in data)}{listed}" if parts else kind


def main() -> None:
    data = data_folder()
    yardstick = runpy.run_path(str(data.parent / "tools" / "yardstick.py"))
    scores = {}
    for rules in (weather, basketball, shirts):
        items = yardstick["read_jsonl"](data / rules.__name__ / "dev.jsonl")
        outputs = [{"text": rules(item["data"])} for item in items]
        print(f"{rules.__name__}: {outputs[0]['text']}")
        found = yardstick["score_reports"](rules.__name__, items, outputs)
        scores[rules.__name__] = {name: round(value, 3) for name, value in found.items()}
    print(json.dumps(scores))


if __name__ == "__main__":
    main()
