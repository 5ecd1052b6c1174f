"""Locates the public corpora, which are kept beside the checkout, and reads their splits."""

from pathlib import Path

from plansmith.corpus.readers.reading import read_corpus
from plansmith.corpus.records import Record

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def data_folder() -> Path:
    """The folder of public corpora; without it a benchmark stops and says so."""
    if not DATA.is_dir():
        raise SystemExit("This benchmark needs the public corpora (webnlg/, e2e/) in ../shared/data.")
    return DATA


def webnlg(split: str) -> list[Record]:
    """WebNLG's "train" or "dev" split."""
    return read_corpus([data_folder() / "webnlg" / split])


def e2e(split: str) -> list[Record]:
    """E2E's "train" or "dev" split."""
    return read_corpus([data_folder() / "e2e" / f"{split}.csv"])
