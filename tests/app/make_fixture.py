"""Makes the small run folder that later versions must still open: `make fixture`."""

import shutil
from pathlib import Path

import plansmith
from plansmith.runs.layout import FORMAT
from tests.app import towns

if __name__ == "__main__":
    folder = Path(__file__).with_name(f"run-format-{FORMAT}")
    shutil.rmtree(folder, ignore_errors=True)
    plansmith.learn(towns.rows(16), folder, generations=0, population=10)
    (folder / ".lease").unlink(missing_ok=True)
