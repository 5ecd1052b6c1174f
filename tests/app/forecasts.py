"""Simulated forecasts, whose writers keep to a few habits."""

import random

PLACES = ["Ashby", "Brinley", "Corfe", "Dunmow", "Eccles", "Frome", "Girvan", "Hythe", "Ilkley", "Jarrow"]
SKIES = ["cloudy", "clear", "overcast", "hazy"]
DIRECTIONS = ["NW", "SE", "SW", "NE"]


def forecast(number):
    """A record with its text. The same number always gives the same one."""
    rng = random.Random(number)
    low = rng.randint(31, 55)
    row = {
        "id": f"f{number}",
        "place": rng.choice(PLACES),
        "period": rng.choice(["day", "night"]),
        "sky": rng.choice(SKIES),
        "temperature": {"min": low, "max": low + rng.randint(6, 20)},
        "direction": rng.choice(DIRECTIONS),
        "speed": rng.randint(2, 14),
        "gust": rng.randint(15, 30),
        "rain": rng.randint(10, 99),
    }
    sentences = [
        f"{row['place']} will be {row['sky']}.",
        f"Temperatures range from {low} to {row['temperature']['max']} degrees.",
        f"The wind direction is {row['direction']}.",
        f"The wind speed is {row['speed']} mph.",
        f"Gusts {rng.choice(['reach', 'reach', 'reach', 'go up to'])} {row['gust']} mph.",
        f"The {rng.choice(['chance', 'chance', 'risk'])} of rain is {row['rain']}%.",
    ]
    return row | {"text": " ".join(sentences)}


def forecasts(count):
    return [forecast(number) for number in range(count)]


ELY = {
    "place": "Ely",
    "period": "day",
    "sky": "clear",
    "temperature": {"min": 40, "max": 55},
    "direction": "NW",
    "speed": 9,
    "gust": 18,
    "rain": 48,
}
EDITS = {
    "maximum": 'patterns: temperature: "The high is {max}."',
    "code": "words: direction: {NW: northwest}",
    "day and night": 'patterns: temperature: [{text: "The high is {max}.", when: period == "day"}, '
    '"The low is {min}."]',
    "one sentence": 'patterns: wind: "The wind is {direction} at {speed} mph."',
    "rounding": 'patterns: rain: "The chance of rain is {nearest(value, 10)}%."',
    "threshold": "say: gust: gust > 20",
    "ban": "reject: - reach",
    "closing": 'patterns: closing: "Stay safe."',
}
"""Each is a key of plan.yaml, and the one line that goes under it."""


def edited(plan, *edits):
    for key, _, line in (edit.partition(": ") for edit in edits):
        plan = plan.replace(f"\n{key}: []\n", f"\n{key}:\n") + f"\n{key}:\n" * (f"\n{key}:" not in plan)
        plan = plan.replace(f"\n{key}:\n", f"\n{key}:\n  {line}\n")
    return plan
