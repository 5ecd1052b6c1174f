"""The simulated domain: what is recorded about a heart operation, and how speakers put it.

None of it is clinical data. In a wording, `|` separates alternatives, the likeliest first; `{}` is the
value, and `{he}` and `{his}` follow the patient's sex. The phrases of one line are parallel, so that any
of them may be missing.
"""

from typing import NamedTuple, TypeAlias


class Number(NamedTuple):
    """A measurement, drawn evenly from a range."""

    low: float
    high: float
    step: float = 1


Values: TypeAlias = "str | Number | dict[str, str | Number] | type[bool]"


class Fact(NamedTuple):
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


class Line(NamedTuple):
    """One sentence of the gold planner, and the frames that speakers put its phrases in."""

    frames: str
    facts: tuple[Fact, ...]


def _line(frames: str, *facts: Fact) -> Line:
    return Line(frames, facts)


Outline: TypeAlias = list["Line | Outline"]

GRAFTING = "coronary bypass grafting"
_PROCEDURES = f"{GRAFTING}|aortic valve replacement|mitral valve repair|mitral valve replacement"
_DOSE = "{dose} milligrams of {drug}|{drug} {dose} milligrams"
_SIDES = "right radial|left radial|right femoral|left brachial"

# fmt: off
_OVERVIEW: Outline = [
    [
        _line(
            "{}",
            Fact("case", "", "this is case {}|next is case {}|I am handing over case {}", 1),
        ),
        _line(
            "the patient is {}|{he} is {}",
            Fact("age", Number(38, 86), "{} years old|aged {}", 1),
            Fact("sex", "male|female", "{}", 1),
        ),
        _line(
            "the patient {}|{he} {}",
            Fact("weight", Number(54, 118), "weighs {} kilograms|weighs {} kilos|comes in at {} kilos", 0.95),
            Fact("height", Number(152, 194), "is {} centimeters tall|stands {} centimeters", 0.9),
        ),
    ],
    [
        _line(
            "the patient {}|today {he} {}|{he} {}",
            Fact("diagnosis", "unstable angina|worsening dyspnea|heart failure|syncope",
                 "presented with {}|came in with {}", 0.9),
            Fact("procedure", _PROCEDURES, "underwent {}|had {}", 1),
        ),
        _line(
            "the operation {}|the surgery {}|it {}",
            Fact("urgency", "elective|urgent|emergent", "was {}|was booked as {}"),
            Fact("redo", bool, "was a reoperation|needed a redo sternotomy / was a first sternotomy", 0.6),
            Fact("team", "blue|green|red|gold", "was done by the {} team|was led by the {} team", 0.7),
        ),
    ],
]

_HISTORY: Outline = [
    [
        _line(
            "the history includes {}|past history is notable for {}|{he} has a history of {}",
            Fact("conditions", "hypertension|hyperlipidemia|emphysema|gout|hypothyroidism|sleep apnea|anemia",
                 "{}", 0.95, 3),
            Fact("prior_surgery", "appendectomy|knee replacement|hernia repair|cholecystectomy",
                 "a previous {}|a remote {}", 0.55),
        ),
        _line(
            "the patient {}|{he} {}",
            Fact("diabetic", bool, "is diabetic|has diabetes / is not diabetic|has no diabetes", 0.85),
            Fact("smoker", bool, "smokes|is a smoker / does not smoke|is not a smoker"),
        ),
    ],
    [
        _line(
            "at home the patient {}|before admission {he} {}",
            Fact("home_medications", "aspirin|metoprolol|lisinopril|atorvastatin|amlodipine|omeprazole",
                 "took {}|was taking {}", 0.9, 3),
            Fact("anticoagulant", "warfarin|apixaban|rivaroxaban", "was anticoagulated with {}", 0.5),
        ),
        _line(
            "the patient is {}|{he} is {}|note that {he} is {}",
            Fact("allergies", "penicillin|latex|codeine|sulfa|shellfish", "allergic to {}", 0.6, 2),
        ),
    ],
    [
        _line(
            "the preoperative echo showed {}|on the preoperative echo we saw {}",
            Fact("ejection_fraction", Number(25, 65, 5), "an ejection fraction of {} percent", 0.95),
            Fact("hypertrophy", "mild|moderate|severe", "{} hypertrophy|{} ventricular hypertrophy", 0.6),
            Fact("wall_motion", "anterior|inferior|lateral|septal", "{} hypokinesis", 0.55),
        ),
        _line(
            "baseline labs showed {}|before surgery {he} had {}|admission labs gave {}",
            Fact("baseline_creatinine", Number(0.6, 2.4, 0.1), "a creatinine of {}|creatinine {}", 0.9),
            Fact("baseline_hemoglobin", Number(10.1, 15.9, 0.1), "a hemoglobin of {}|hemoglobin {}"),
            Fact("baseline_platelets", Number(140, 390), "a platelet count of {}|platelets of {}", 0.7),
        ),
    ],
]

_ANESTHESIA: Outline = [
    [
        _line(
            "we induced with {}|induction was with {}|{he} went to sleep with {}",
            Fact("hypnotic", {"drug": "etomidate|propofol|ketamine", "dose": Number(20, 140, 10)},
                 "{}", 0.95, item=_DOSE),
            Fact("fentanyl", Number(250, 1000, 50), "{} micrograms of fentanyl|{} mics of fentanyl", 0.85),
            Fact("relaxant", "rocuronium|vecuronium|cisatracurium", "{} for relaxation|{} for paralysis"),
        ),
        _line(
            "{}|for the airway, {}",
            Fact("intubation", "easy|difficult|straightforward", "intubation was {}|the intubation was {}"),
            Fact("tube_size", Number(6.5, 8.5, 0.5), "we placed a size {} tube|the tube is a size {}"),
            Fact("tube_depth", Number(20, 24), "it is taped at {} centimeters", 0.6),
        ),
    ],
    _line(
        "for access there is {}|the patient has {}|we put in {}",
        Fact("arterial_line", _SIDES, "a {} arterial line|an arterial line in the {}", 0.95),
        Fact("central_line", "right jugular|left jugular|left subclavian", "a {} central line", 0.9),
        Fact("peripheral_line", Number(14, 20, 2), "one {} gauge peripheral|a peripheral of {} gauge", 0.65),
    ),
    [
        _line(
            "for antibiotics we gave {}|antibiotic cover was {}|for prophylaxis {he} got {}",
            Fact("antibiotics", {"drug": "vancomycin|cefazolin|cefuroxime", "dose": Number(750, 2000, 250)},
                 "{}", 0.95, 2, _DOSE),
        ),
        _line(
            "during the operation we {}|throughout we {}",
            Fact("volatile", "isoflurane|sevoflurane|desflurane", "maintained with {}|kept {} running"),
            Fact("antifibrinolytic", "tranexamic acid|aminocaproic acid", "infused {}|ran {}", 0.7),
        ),
    ],
]

_OPERATION: Outline = [
    [
        _line(
            "the surgeons {}|they {}",
            Fact("grafts", Number(2, 5), "placed {} grafts|did {} grafts", 1),
            Fact("conduits", "saphenous vein|mammary artery|radial artery", "harvested {}|used {}", 1, 2),
            Fact("implant", {"kind": "porcine|bovine|mechanical", "size": Number(21, 31, 2)},
                 "implanted {}|put in {}", 1, item="a {size} millimeter {kind} valve"),
            Fact("appendage_closed", bool, "closed the appendage / left the appendage open", 0.55),
        ),
        _line(
            "{}|on the pump, {}",
            Fact("bypass_time", Number(70, 210), "bypass time was {} minutes|bypass ran {} minutes", 1),
            Fact("clamp_time", Number(40, 160), "cross clamp time was {} minutes|the clamp was on {} minutes",
                 0.95),
        ),
        _line(
            "for protection we {}|on bypass we {}",
            Fact("lowest_temperature", Number(28.1, 33.9, 0.1), "cooled to {} degrees|drifted to {} degrees"),
            Fact("cardioplegia", "antegrade|retrograde", "gave {} cardioplegia|used {} cardioplegia", 0.7),
        ),
    ],
    [
        _line(
            "there was {}|we saw {}|{he} had {}",
            Fact("before_bypass", "hypotension|bradycardia|tachycardia", "{} before bypass", 0.6, 2),
            Fact("during_bypass", "acidosis|alkalosis|hyperglycemia", "{} during bypass|{} on bypass", 0.55),
            Fact("after_bypass", "vasoplegia|oozing|ectopy|hypoxemia", "{} after bypass", 0.65, 2),
        ),
        _line(
            "coming off, {}|at separation {}",
            Fact("weaning", "smooth|slow|labored", "weaning was {}|the wean was {}", 0.85),
            Fact("shock", Number(10, 30, 10), "we shocked at {} joules|the heart took {} joules", 0.5),
            Fact("balloon_pump", bool, "a balloon pump went in / no balloon pump was needed", 0.6),
        ),
        _line(
            "the closing echo showed {}|on the final echo there was {}",
            Fact("final_function", "preserved|improved|depressed", "{} function|{} contractility", 0.85),
            Fact("regurgitation", "trace|trivial|minimal", "{} regurgitation|only {} regurgitation", 0.6),
        ),
    ],
]

_FLUIDS: Outline = [
    [
        _line(
            "for volume we gave {}|the patient received {}|fluids in were {}",
            Fact("crystalloid", Number(1100, 3400, 100), "{} milliliters of crystalloid|{} of crystalloid",
                 0.95),
            Fact("albumin", Number(250, 1000, 250), "{} milliliters of albumin|{} of albumin", 0.6),
            Fact("cell_saver", Number(225, 875, 50), "{} milliliters of cell saver|{} of cell saver"),
        ),
        _line(
            "we transfused {}|from the blood bank {he} got {}",
            Fact("blood_products",
                 {"product": "red cells|plasma|platelets|cryoprecipitate", "units": Number(2, 6)},
                 "{}", 0.65, 3, "{units} units of {product}"),
        ),
        _line(
            "{}|as for losses, {}",
            Fact("urine_output", Number(310, 1490, 20), "urine output was {} milliliters|urine was {}", 0.9),
            Fact("blood_loss", Number(300, 1200, 100), "blood loss was {} milliliters|we lost about {}"),
        ),
    ],
    _line(
        "for clotting, {}|{}",
        Fact("heparin", Number(21000, 42000, 1000), "we gave {} units of heparin|heparin was {} units"),
        Fact("protamine", Number(210, 420, 10), "we reversed with {} of protamine|protamine was {}"),
        Fact("clotting_time", Number(105, 139), "the last clotting time was {} seconds", 0.7),
    ),
]

_PRESENT: Outline = [
    [
        _line(
            "right now {}|at the moment {}|on arrival {}",
            Fact("heart_rate", Number(62, 104), "the heart rate is {}|the pulse is {}", 0.95),
            Fact("blood_pressure", {"systolic": Number(95, 138), "diastolic": Number(48, 78)},
                 "the pressure is {}|blood pressure is {}", 0.95, item="{systolic} over {diastolic}"),
            Fact("rhythm", "sinus|junctional|paced", "the rhythm is {}|we have a {} rhythm", 0.85),
        ),
        _line(
            "the catheter shows {}|the last numbers were {}",
            Fact("cardiac_output", Number(3.3, 6.9, 0.1), "a cardiac output of {}|an output of {}", 0.85),
            Fact("venous_pressure", Number(6, 17), "a venous pressure of {}|a CVP of {}", 0.75),
            Fact("pulmonary_pressure", Number(18, 36), "a mean pulmonary pressure of {}", 0.6),
        ),
        _line(
            "the patient is {}|{he} is {}|currently {he} is {}",
            Fact("drips", "dobutamine|norepinephrine|nitroglycerin|milrinone|vasopressin|epinephrine",
                 "running on {}|supported with {}|on {}", 0.95, 3),
            Fact("sedation", "dexmedetomidine|midazolam|remifentanil", "sedated with {}|asleep on {}"),
        ),
    ],
    [
        _line(
            "the ventilator is set to {}|we are ventilating with {}",
            Fact("tidal_volume", Number(420, 640, 20), "a tidal volume of {}|tidal volumes of {}", 0.85),
            Fact("oxygen", Number(40, 100, 10), "{} percent oxygen|an oxygen fraction of {} percent", 0.85),
            Fact("peep", Number(5, 10), "a PEEP of {}|{} of PEEP", 0.7),
        ),
        _line(
            "the last gas showed {}|on the latest gas we had {}",
            Fact("ph", Number(7.28, 7.47, 0.01), "a pH of {}|pH {}", 0.85),
            Fact("potassium", Number(3.4, 5.3, 0.1), "a potassium of {}|potassium {}", 0.9),
            Fact("hematocrit", Number(23, 35), "a hematocrit of {}|a crit of {}", 0.9),
            Fact("glucose", Number(108, 215), "a glucose of {}|a sugar of {}", 0.7),
        ),
    ],
    _line(
        "we left {}|you will find {}",
        Fact("chest_tubes", Number(2, 4), "{} chest tubes|{} chest drains", 0.9),
        Fact("pacing_wires", "atrial|ventricular", "{} pacing wires|{} wires", 0.75, 2),
    ),
]

_PLAN: Outline = [
    _line(
        "the plan is to {}|overnight please {}|we would like you to {}",
        Fact("pressure_goal", Number(65, 80, 5), "keep the mean pressure above {}|hold the mean above {}"),
        Fact("extubation", Number(4, 12, 2), "extubate within {} hours|aim to extubate in {} hours"),
        Fact("tests_due", "a chest film|an electrocardiogram|a coagulation panel|a lactate",
             "order {}|get {}", 0.75, 2),
    ),
    _line(
        "{}|lastly, {}",
        Fact("family_told", bool, "the family has been updated / the family has not been updated", 0.75),
        Fact("interpreter", "Spanish|Russian|Cantonese|Polish", "they need a {} interpreter", 0.45),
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
