"""The manual's examples work as they are written."""

import re
import shlex
import shutil
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
import typer
from hmmlearn.hmm import GaussianHMM
from nbclient import NotebookClient

import hmmdiv
from hmmdiv.cli import app
from hmmdiv.corpus.lexicon import load_lexicon
from hmmdiv.corpus.synthetic import write_corpus
from hmmdiv.model.storage import save_models
from hmmdiv.report.view import View
from hmmdiv.settings.load import load_study

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for pattern in ("README.md", "config/README.md", "results/README.md", "docs/*.md")
    for path in sorted(ROOT.glob(pattern))
}


def blocks(language):
    fenced = re.compile(rf"^```{language}\n(.*?)^```", re.M | re.S)
    return {page: found for page, text in PAGES.items() if (found := fenced.findall(text))}


def write_takes_and_study(folder):
    takes = pd.read_csv(write_corpus(folder, seed=0, ages=[6], speakers=3, utterances=8), sep="\t")
    lexicon = load_lexicon(folder / "lexicon.txt")
    takes["phones"] = [" | ".join(lexicon[word][0] for word in text.split()) for text in takes.text]
    takes["audio"] = [folder / name for name in takes.audio]
    takes.drop(columns="text").to_csv("takes.csv")
    Path("study.yaml").write_text(
        "corpus: {format: table, path: takes.csv}\ntraining: {mixtures: [1, 1, 1]}\n"
    )


@pytest.mark.parametrize("page", blocks("python"))
def test_python_examples_run(page, tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(tiny / "u1.wav", "recording.wav")
    shutil.copy(tiny / "after.mmf", "hmmdefs")
    models = dict(hmmdiv.load_models("hmmdefs"))
    save_models(hmmdiv.ModelSet.of(models | {"Z": models["M"]}), Path("16.npz"))
    model = GaussianHMM(2, random_state=0).fit(np.random.default_rng(0).normal(size=(50, 2)))
    if page == "docs/python.md":
        write_takes_and_study(Path("corpus"))
    given = {"hmmdiv": hmmdiv, "model": model, "View": View}
    for example in blocks("python")[page]:
        exec(compile(example, page, "exec"), given)


def test_the_first_python_example_has_twelve_lines():
    assert len(blocks("python")["docs/python.md"][0].splitlines()) <= 12


def test_the_notebook_is_stored_without_outputs_and_runs(tmp_path):
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    notebook.cells.append(nbformat.v4.new_code_cell("assert accuracy.loc[30, 30] > 70, accuracy"))
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 2
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("page", blocks("yaml"))
def test_yaml_examples_are_valid_settings(page, tmp_path):
    base, example = tmp_path / "base.yaml", tmp_path / "example.yaml"
    base.write_text("corpus: {format: table, path: recordings.csv}")
    for text in blocks("yaml")[page]:
        example.write_text(text, encoding="utf-8")
        assert load_study([base, example]) != load_study([base])


def test_commands_in_examples_exist_and_take_their_options():
    commands = typer.main.get_command(app).commands
    typed = re.findall(
        r"^(?:    )?(?:uv run )?hmmdiv ([a-z]+ .*|init)$", "".join(PAGES.values()), re.M
    )
    lines = [line.partition(" > ")[0] for line in typed if line.split()[0] in commands]
    examples = [shlex.split(line, comments=True) for line in lines]
    for name, *arguments in examples:
        commands[name].make_context(name, arguments)
    assert {name for name, *_ in examples} == set(commands)


def test_every_public_name_is_in_the_python_reference():
    classes = (hmmdiv.Hmm, hmmdiv.Recognizer, hmmdiv.Results)
    members = [n for c in classes for n in vars(c) if not n.startswith("_") and n != "mixtures"]
    assert [
        n
        for n in [*hmmdiv.__all__, *members]
        if not re.search(rf"[`.]{n}\b", PAGES["docs/python.md"])
    ] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    for target, _, anchor in (t.partition("#") for t in re.findall(r"\]\(([^):]+)\)", PAGES[page])):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    assert [
        page for page in PAGES if page.startswith("docs/") and page not in PAGES["README.md"]
    ] == []
