"""The simulated domain: what is recorded about a heart operation, and how speakers put it.

None of it is clinical data. In a wording, `|` separates alternatives, the likeliest first; `{}` is the
value, and `{he}` and `{his}` follow the patient's sex. The phrases of one line are parallel, so that any
of them may be missing.
"""

from typing import NamedTuple, TypeAlias


class Span(NamedTuple):
    """A measurement, drawn evenly from a range."""

    low: float
    high: float
    step: float = 1


Values: TypeAlias = "str | Span | dict[str, str | Span] | type[bool]"


class Item(NamedTuple):
    """A message type."""

    type: str
    values: Values
    """Alternatives, a range, `bool`, or the members of an object."""
    phrases: str
    """For a boolean, those for true, then ` / `, then those for false."""
    recorded: float = 0.8
    """The share of records that have it."""
    most: int = 1
    """Above 1, it is a list of up to this many values."""
    item: str = "{}"
    """How one value is said."""


class BriefingLine(NamedTuple):
    """One sentence of the gold planner, and the frames that speakers put its phrases in."""

    frames: str
    facts: tuple[Item, ...]


def _line(frames: str, *facts: Item) -> BriefingLine:
    return BriefingLine(frames, facts)


Outline: TypeAlias = list["BriefingLine | Outline"]

GRAFTING = "coronary bypass grafting"
_PROCEDURES = f"{GRAFTING}|aortic valve replacement|mitral valve repair|mitral valve replacement"
_DOSE = "{dose_mg} milligrams of {drug}|{drug} {dose_mg} milligrams"
_SIDES = "right radial|left radial|right femoral|left brachial"

# fmt: off
_OVERVIEW: Outline = [
    [
        _line(
            "{}",
            Item("case", "", "this is case {}|next is case {}|I am handing over case {}", 1),
        ),
        _line(
            "the patient is {}|{he} is {}",
            Item("age", Span(38, 86), "{} years old|aged {}", 1),
            Item("sex", "male|female", "{}", 1),
        ),
        _line(
            "the patient {}|{he} {}",
            Item("weight", Span(54, 118), "weighs {} kilograms|weighs {} kilos|comes in at {} kilos", 0.95),
            Item("height", Span(152, 194), "is {} centimeters tall|stands {} centimeters tall", 0.9),
        ),
    ],
    [
        _line(
            "the patient {}|today {he} {}|{he} {}",
            Item("diagnosis", "unstable angina|worsening dyspnea|heart failure|syncope",
                 "presented with {}|came in with {}", 0.9),
            Item("procedure", _PROCEDURES, "underwent {}|had {}", 1),
        ),
        _line(
            "the operation {}|the surgery {}|it {}",
            Item("urgency", "elective|urgent|emergent", "was {}|was booked as {}"),
            Item("had_previous_heart_surgery", bool,
                 "was a reoperation|needed a redo sternotomy / was a first sternotomy", 0.6),
            Item("team", "blue|green|red|gold", "was done by the {} team|was led by the {} team", 0.7),
        ),
    ],
]

_HISTORY: Outline = [
    [
        _line(
            "the history includes {}|past history is notable for {}|{he} has a history of {}",
            Item("conditions", "hypertension|hyperlipidemia|emphysema|gout|hypothyroidism|sleep apnea|anemia",
                 "{}", 0.95, 3),
            Item("prior_surgery", "appendectomy|knee replacement|hernia repair|cholecystectomy",
                 "a previous {}|a remote {}", 0.55),
        ),
        _line(
            "the patient {}|{he} {}",
            Item("diabetic", bool, "is diabetic|has diabetes / is not diabetic|has no diabetes", 0.85),
            Item("smoker", bool, "smokes|is a smoker / does not smoke|is not a smoker"),
        ),
    ],
    [
        _line(
            "at home the patient {}|before admission {he} {}",
            Item("home_medications", "aspirin|metoprolol|lisinopril|atorvastatin|amlodipine|omeprazole",
                 "took {}|was taking {}", 0.9, 3),
            Item("anticoagulant", "warfarin|apixaban|rivaroxaban", "was anticoagulated with {}", 0.5),
        ),
        _line(
            "the patient is {}|{he} is {}|note that {he} is {}",
            Item("allergies", "penicillin|latex|codeine|sulfa|shellfish", "allergic to {}", 0.6, 2),
        ),
    ],
    [
        _line(
            "the preoperative echo showed {}|on the preoperative echo we saw {}",
            Item("ejection_fraction", Span(25, 65, 5), "an ejection fraction of {} percent", 0.95),
            Item("hypertrophy", "mild|moderate|severe", "{} hypertrophy|{} ventricular hypertrophy", 0.6),
            Item("wall_motion", "anterior|inferior|lateral|septal", "{} hypokinesis", 0.55),
        ),
        _line(
            "baseline labs showed {}|before surgery {he} had {}|admission labs gave {}",
            Item("baseline_creatinine", Span(0.6, 2.4, 0.1), "a creatinine of {}|creatinine {}", 0.9),
            Item("baseline_hemoglobin", Span(10.1, 15.9, 0.1), "a hemoglobin of {}|hemoglobin {}"),
            Item("baseline_platelets", Span(140, 390), "a platelet count of {}|platelets of {}", 0.7),
        ),
    ],
]

_ANESTHESIA: Outline = [
    [
        _line(
            "we induced with {}|induction was with {}|{he} went to sleep with {}",
            Item("hypnotic", {"drug": "etomidate|propofol|ketamine", "dose_mg": Span(20, 140, 10)},
                 "{}", 0.95, item=_DOSE),
            Item("fentanyl", Span(250, 1000, 50), "{} micrograms of fentanyl", 0.85),
            Item("relaxant", "rocuronium|vecuronium|cisatracurium", "{} for relaxation|{} for paralysis"),
        ),
        _line(
            "{}|for the airway, {}",
            Item("intubation", "easy|difficult|straightforward", "intubation was {}|the intubation was {}"),
            Item("tube_size", Span(6.5, 8.5, 0.5), "we placed a size {} tube|the tube is a size {}"),
            Item("tube_depth", Span(20, 24), "it is taped at {} centimeters", 0.6),
        ),
    ],
    _line(
        "for access there is {}|the patient has {}|we put in {}",
        Item("arterial_line_site", _SIDES,
             "a {} arterial line|an arterial line in the {}", 0.95),
        Item("central_line", "right jugular|left jugular|left subclavian", "a {} central line", 0.9),
        Item("peripheral_line", Span(14, 20, 2), "one {} gauge peripheral|a peripheral of {} gauge", 0.65),
    ),
    [
        _line(
            "for antibiotics we gave {}|antibiotic cover was {}|for prophylaxis {he} got {}",
            Item("antibiotics", {"drug": "vancomycin|cefazolin|cefuroxime", "dose_mg": Span(750, 2000, 250)},
                 "{}", 0.95, 2, _DOSE),
        ),
        _line(
            "during the operation we {}|throughout we {}",
            Item("volatile", "isoflurane|sevoflurane|desflurane",
                 "maintained anesthesia with {}|kept {} running"),
            Item("antifibrinolytic", "tranexamic acid|aminocaproic acid", "infused {}|ran {}", 0.7),
        ),
    ],
]

_OPERATION: Outline = [
    [
        _line(
            "the surgeons {}",
            Item("grafts", Span(2, 5), "placed {} grafts|did {} grafts", 1),
            Item("conduits", "saphenous vein|mammary artery|radial artery", "harvested {}|used {}", 1, 2),
            Item("implant", {"kind": "porcine|bovine|mechanical", "size": Span(21, 31, 2)},
                 "implanted {}|put in {}", 1, item="a {size} millimeter {kind} valve"),
            Item("appendage_closed", bool, "closed the appendage / left the appendage open", 0.55),
        ),
        _line(
            "{}|on the pump, {}",
            Item("bypass_time", Span(70, 210), "bypass time was {} minutes|bypass ran {} minutes", 1),
            Item("clamp_time", Span(40, 160),
                 "cross clamp time was {} minutes|the clamp was on for {} minutes",
                 0.95),
        ),
        _line(
            "for protection we {}|on bypass we {}",
            Item("lowest_temperature", Span(28.1, 33.9, 0.1), "cooled to {} degrees|drifted to {} degrees"),
            Item("cardioplegia", "antegrade|retrograde", "gave {} cardioplegia|used {} cardioplegia", 0.7),
        ),
    ],
    [
        _line(
            "there was {}|we saw {}|{he} had {}",
            Item("before_bypass", "hypotension|bradycardia|tachycardia", "{} before bypass", 0.6, 2),
            Item("during_bypass", "acidosis|alkalosis|hyperglycemia", "{} during bypass|{} on bypass", 0.55),
            Item("after_bypass", "vasoplegia|oozing|ectopy|hypoxemia", "{} after bypass", 0.65, 2),
        ),
        _line(
            "coming off, {}|at separation {}",
            Item("weaning", "smooth|slow|labored", "weaning was {}|the wean was {}", 0.85),
            Item("shock", Span(10, 30, 10), "we shocked at {} joules|the heart took {} joules", 0.5),
            Item("balloon_pump", bool, "a balloon pump went in / no balloon pump was needed", 0.6),
        ),
        _line(
            "the closing echo showed {}|on the final echo there was {}",
            Item("final_function", "preserved|improved|depressed", "{} function|{} contractility", 0.85),
            Item("regurgitation", "trace|trivial|minimal", "{} regurgitation|only {} regurgitation", 0.6),
        ),
    ],
]

_FLUIDS: Outline = [
    [
        _line(
            "for volume we gave {}|the patient received {}|fluids in were {}",
            Item("crystalloid", Span(1100, 3400, 100), "{} milliliters of crystalloid|{} of crystalloid",
                 0.95),
            Item("albumin", Span(250, 1000, 250), "{} milliliters of albumin|{} of albumin", 0.6),
            Item("cell_saver", Span(225, 875, 50), "{} milliliters of cell saver|{} of cell saver"),
        ),
        _line(
            "we transfused {}|from the blood bank {he} got {}",
            Item("blood_products",
                 {"product": "red cells|plasma|platelets|cryoprecipitate", "units": Span(2, 6)},
                 "{}", 0.65, 3, "{units} units of {product}"),
        ),
        _line(
            "{}|as for losses, {}",
            Item("urine_output", Span(310, 1490, 20), "urine output was {} milliliters|urine was {}", 0.9),
            Item("blood_loss", Span(300, 1200, 100), "blood loss was {} milliliters|we lost about {}"),
        ),
    ],
    _line(
        "for clotting, {}|{}",
        Item("heparin", Span(21000, 42000, 1000), "we gave {} units of heparin|heparin was {} units"),
        Item("protamine", Span(210, 420, 10), "the protamine dose was {} milligrams"),
        Item("clotting_time", Span(105, 139), "the last clotting time was {} seconds", 0.7),
    ),
]

_PRESENT: Outline = [
    [
        _line(
            "right now {}|at the moment {}|on arrival {}",
            Item("heart_rate", Span(62, 104), "the heart rate is {}|the pulse is {}", 0.95),
            Item("blood_pressure", {"systolic": Span(95, 138), "diastolic": Span(48, 78)},
                 "the pressure is {}|blood pressure is {}", 0.95, item="{systolic} over {diastolic}"),
            Item("rhythm", "sinus|junctional|paced", "the rhythm is {}|we have a {} rhythm", 0.85),
        ),
        _line(
            "the catheter shows {}",
            Item("cardiac_output", Span(3.3, 6.9, 0.1), "a cardiac output of {}|an output of {}", 0.85),
            Item("venous_pressure", Span(6, 17), "a venous pressure of {}|a CVP of {}", 0.75),
            Item("pulmonary_pressure", Span(18, 36), "a mean pulmonary pressure of {}", 0.6),
        ),
        _line(
            "the patient is {}|{he} is {}|currently {he} is {}",
            Item("drips", "dobutamine|norepinephrine|nitroglycerin|milrinone|vasopressin|epinephrine",
                 "running on {}|supported with {}|on {}", 0.95, 3),
            Item("sedation", "dexmedetomidine|midazolam|remifentanil", "sedated with {}|asleep on {}"),
        ),
    ],
    [
        _line(
            "the ventilator is set to {}|we are ventilating with {}",
            Item("tidal_volume", Span(420, 640, 20), "a tidal volume of {}|tidal volumes of {}", 0.85),
            Item("oxygen", Span(40, 100, 10), "{} percent oxygen|an oxygen fraction of {} percent", 0.85),
            Item("peep", Span(5, 10), "a PEEP of {}|{} of PEEP", 0.7),
        ),
        _line(
            "the last gas showed {}|on the latest gas we had {}",
            Item("ph", Span(7.28, 7.47, 0.01), "a pH of {}|pH {}", 0.85),
            Item("potassium", Span(3.4, 5.3, 0.1), "a potassium of {}|potassium {}", 0.9),
            Item("hematocrit", Span(23, 35), "a hematocrit of {}|a crit of {}", 0.9),
            Item("glucose", Span(108, 215), "a glucose of {}|a sugar of {}", 0.7),
        ),
    ],
    _line(
        "we left {}|you will find {}",
        Item("chest_tubes", Span(2, 4), "{} chest tubes|{} chest drains", 0.9),
        Item("pacing_wires", "atrial|ventricular", "{} pacing wires|{} wires", 0.75, 2),
    ),
]

_PLAN: Outline = [
    _line(
        "the plan is to {}|overnight the plan is to {}",
        Item("pressure_goal", Span(65, 80, 5), "keep the mean pressure above {}"),
        Item("hours_to_extubation", Span(4, 12, 2),
             "extubate within {} hours|aim to extubate in {} hours"),
        Item("tests_due", "a chest film|an electrocardiogram|a coagulation panel|a lactate",
             "order {}|get {}", 0.75, 2),
    ),
    _line(
        "{}|lastly, {}",
        Item("family_told", bool, "the family has been updated / the family has not been updated", 0.75),
        Item("interpreter_language", "Spanish|Russian|Cantonese|Polish",
             "the family needs a {} interpreter", 0.45),
    ),
]
# fmt: on

OUTLINE: Outline = [_OVERVIEW, _HISTORY, _ANESTHESIA, _OPERATION, _FLUIDS, _PRESENT, _PLAN]
"""The discourse, its paragraphs, their topics and their sentences."""

ASIDES = (
    "Sorry, let me find my notes.",
    "The rest is in the chart.",
    "Could somebody silence that alarm?",
    "We started late because the room was not ready.",
    "Nothing else stood out there.",
    "I would keep an eye on that.",
    "The resident can tell you more about it.",
    "Careful with that cable when you move the bed.",
    "Apparently {he} used to run marathons.",
    "I think {his} glasses are still downstairs.",
    "That is more or less what we expected.",
    "Pharmacy already knows about this.",
    "It has been a long day for everybody.",
    "Stop me if I am going too fast.",
    "We can go over that again on rounds.",
    "{he} was quite anxious this morning.",
)
"""Talk that is in no record."""
HEDGES = (", I believe", ", if I remember right", ", as far as I know", ", by the way")
NUMBER_WORDS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six"}
