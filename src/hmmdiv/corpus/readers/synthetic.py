"""The demo's corpus, which is synthesised and then read as any table is."""

from hmmdiv.corpus.readers import Corpus, Request
from hmmdiv.corpus.readers.table import read_entries
from hmmdiv.corpus.synthetic import write_corpus


def read(request: Request) -> Corpus:
    """Write the recordings into the workspace, and read them."""
    size = request.settings.synthetic
    table = write_corpus(
        request.workspace / "synthetic",
        seed=request.seed,
        ages=sorted(set(size.ages)),
        speakers=size.speakers,
        utterances=size.utterances,
    )
    entries = read_entries(request.findings.depend_on(table), request)
    return Corpus(entries, lexicon=table.with_name("lexicon.txt"), synthetic=True)
