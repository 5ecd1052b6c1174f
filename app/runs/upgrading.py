"""Bringing a format-1 run up to date, so that a search can go on in it.

Its checkpoints cannot be used, since today's fitness is another. Its history and its best plan are what
the search goes on from. After a kill at any step the run opens as before, and the next resume finishes.
"""

import plansmith
from plansmith.runs import checkpoints, layout, recording
from plansmith.runs.run import UPGRADING, Run


def upgrade(run: Run) -> Run:
    """The caller holds the lease. The corpus, the plans and the history stay as they are."""
    store = run.store
    manifest = run.manifest | {"format": layout.FORMAT, "plansmith": plansmith.__version__}
    if run.prepared:
        tagged, realizer, folds = run.tagged(), run.realizer(), run.fold_costs()
        best = layout.LEARNED if store.exists(layout.LEARNED) else layout.PLAN
        run.plan_in(best)  # A plan that cannot be read is refused before anything changes.
        store.write(layout.EARLIER, recording.to_bytes({"plan": run.text(best), "history": run.history()}))
        store.write(layout.MARKER, recording.to_bytes(manifest | {UPGRADING: True}))
        recording.save_wordings(store, recording.pack_tagged(tagged), realizer, folds)
        store.write(layout.REALIZER, realizer.to_bytes())
    checkpoints.remove_all(store)
    manifest.pop(UPGRADING, None)
    store.write(layout.MARKER, recording.to_bytes(manifest))
    return Run(store)
