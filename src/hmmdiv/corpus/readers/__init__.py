"""A module a format, each with `read(request: Request) -> Corpus`.

To add a format, write its module here and add its name to `settings.corpus.Format`.
"""

import importlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.findings import Findings
from hmmdiv.corpus.sources import corpus_path
from hmmdiv.settings.corpus import CorpusSettings


@dataclass(frozen=True)
class Request:
    """What a reader is given. It passes each file that it reads to `findings.depend_on`."""

    settings: CorpusSettings
    findings: Findings
    seed: int
    workspace: Path
    """A folder that the reader may write in."""

    @property
    def path(self) -> Path:
        """The corpus's folder or table."""
        return corpus_path(self.settings)


@dataclass(frozen=True)
class Corpus:
    """What a reader gives back. The user's own lexicon and scoring map replace these."""

    entries: list[Entry]
    lexicon: Path | None = None
    scoring_map: Mapping[str, str] = field(default_factory=dict)
    credit: str | None = None
    synthetic: bool = False


def read_corpus(request: Request) -> Corpus:
    """Read a corpus with the module that its format names."""
    corpus: Corpus = importlib.import_module(f"{__name__}.{request.settings.format}").read(request)
    return corpus
