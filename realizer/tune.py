import json
import os

AND = 0.8
AND3 = 2.0
CAND = 1.5
REL = 0.8
MID = 2.5
ALPHA = 0.4
C = 0.35
R = 3
BETA = 0.3
GAMMA = 0.5
DELTA = 0.3
PART = 2.0
W = 0.2
SHARE = 0.04
LIFT = 2.0
N = 4
FRAG = 1.5
globals().update(json.loads(os.environ.get("TUNE", "{}")))
PCT = 98
CLASS = 0.5
ART = 1.0
ASIDE = r"(\.?)(?: \([^()]*\)| [a-z]+)"
OBJ = 0.3
OBJ3 = 0.6
ALPHA = 0.2
PART = 3.5
C = 0.45
HOUSE = 0.6
PATS = [
    ("CL", "the LABEL of SUBJECT is VALUE", 0.0),
    ("CL", "SUBJECT 's LABEL is VALUE", 0.1),
    ("NEXT.", ", whose LABEL is VALUE", 0.5),
]
PATS2 = []
globals().update(json.loads(os.environ.get("TUNE", "{}")))
KIND = 0.45
KEEP = 0
BARE = 0.15
RARE = 0.03
FUR = 0.5
CAND = 2.5
FUR = 0.2
