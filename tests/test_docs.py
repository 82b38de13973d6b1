"""The manual's examples work as they are written."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
import typer
from hmmlearn.hmm import GaussianHMM

import hmmdiv
from hmmdiv.cli import app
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


@pytest.mark.parametrize("page", blocks("python"))
def test_python_examples_run(page, tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(tiny / "u1.wav", "recording.wav")
    shutil.copy(tiny / "after.mmf", "hmmdefs")
    models = dict(hmmdiv.load_models("hmmdefs"))
    save_models(hmmdiv.ModelSet.of(models | {"Z": models["M"]}), Path("16.npz"))
    model = GaussianHMM(2, random_state=0).fit(np.random.default_rng(0).normal(size=(50, 2)))
    given = {"hmmdiv": hmmdiv, "model": model, "View": View}
    for example in blocks("python")[page]:
        exec(compile(example, page, "exec"), given)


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
    lines = [shlex.split(line.partition(" > ")[0], comments=True) for line in typed]
    examples = [line for line in lines if line[0] in commands]
    for name, *arguments in examples:
        commands[name].make_context(name, arguments)
    assert {name for name, *_ in examples} == set(commands)


def test_every_public_name_is_in_the_python_reference():
    members = [name for name in vars(hmmdiv.Hmm) if not name.startswith("_") and name != "mixtures"]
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
