"""The files of a run folder, and the version of that layout."""

FORMAT = 2
MARKER = "run.json"
"""The format, the settings and the message types. A folder is a run once it has this file."""
CORPUS = "inputs/corpus.jsonl"
TEXTLESS = "inputs/textless.jsonl"
BACKGROUND = "inputs/background.txt"
START_PLAN = "inputs/start-plan.yaml"
KEPT = "inputs/kept.json"
"""The generator of the run that `keep` named."""
REVISION = "model/revision.json"
"""How this run differs from that one."""
TAGGED = "model/tagged.json.gz"
FOLDS = "model/folds.npz"
CONSTRAINTS = "model/constraints.json"
BASELINES = "model/baselines.json"
HELD_BACK = "model/held-back.json"
EARLIER = "model/earlier-search.json"
"""The best plan and the history of a search that began in format 1."""
REALIZER = "model/realizer.npz"
"""The last file of `model/` to be written."""
PHRASEBOOK = "phrasebook.yaml"
COMPILED_FROM = "model/phrasebook.sha256"
"""The checksum of the phrasebook that the realizer holds. Another one is compiled when the run is opened."""
PLAN = "plan.yaml"
LEARNED = "learned.yaml"
"""The search's best plan. `plan.yaml` follows it until the user edits that."""
HISTORY = "history.jsonl"
STATUS = "status.json"
TIMING = "timing.json"
"""The time spent and the pace. No result depends on it, and a run may lack it."""
SWEEP = "sweep.json"
"""The settings that a sweep varies. Its runs are under `trials/`, and a copy of the best is beside this."""
FILES = (
    *(CORPUS, TEXTLESS, BACKGROUND, START_PLAN, KEPT, REVISION),
    *(REALIZER, TAGGED, FOLDS, CONSTRAINTS, BASELINES, HELD_BACK, EARLIER, PHRASEBOOK, COMPILED_FROM),
    *(PLAN, LEARNED, HISTORY, STATUS, TIMING),
)
