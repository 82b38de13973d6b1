import shutil
from types import SimpleNamespace

import pytest

from hmmdiv.corpus.synthetic import write_corpus
from workflow import runs

AWKWARD = 'l\'été "2" $HOME; (a) [b]'


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus") / AWKWARD
    write_corpus(folder, seed=0, ages=[6, 12], speakers=3, utterances=4)
    return folder


@pytest.fixture(scope="session")
def first_run(tmp_path_factory, corpus):
    """An undisturbed run on two cores, with awkward characters in every path."""
    folder = tmp_path_factory.mktemp("first") / AWKWARD
    folder.mkdir()
    runs.save(folder, runs.study(corpus, output=AWKWARD))
    printed = runs.snakemake(folder)
    output = folder / AWKWARD
    return SimpleNamespace(
        folder=folder, output=output, printed=printed, tables=runs.tables(output)
    )


@pytest.fixture
def finished(first_run, corpus, tmp_path):
    """A folder with a copy of those results, and none of Snakemake's own notes about them."""
    shutil.copytree(first_run.output, tmp_path / "out")
    runs.save(tmp_path, runs.study(corpus))
    return tmp_path
