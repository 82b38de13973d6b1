import pytest
import yaml
from corpora import rows_of, write_table
from typer.testing import CliRunner

from hmmdiv.cli import app


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(corpus, *options, **settings):
        (tmp_path / "study.yaml").write_text(yaml.safe_dump({"corpus": corpus, **settings}))
        return CliRunner().invoke(app, ["check", *options])

    return run


def test_a_sound_corpus_is_counted_and_nothing_is_written(tmp_path, check):
    result = check(write_table(tmp_path, rows_of([6] * 4)))
    assert result.exit_code == 0
    assert result.output.splitlines()[2].split() == ["6", "3", "6", "0.00", "1", "2", "0.00"]
    assert not (tmp_path / "results").exists()


def test_every_problem_is_told_at_once(tmp_path, check):
    rows = [row | {"split": "train"} for row in rows_of([6, 6, "six"])]
    rows[0]["split"], rows[2]["text"] = "test", "the wug"
    corpus = write_table(tmp_path, [*rows, rows[1]])
    (tmp_path / "s1/u1.wav").unlink()
    result = check(corpus, groups=[6, 9])
    assert result.exit_code == 1
    for problem in (
        *('line 6: age "six"', 'line 4: the lexicon lacks "wug"', "u1.wav does not exist"),
        *('Speaker "s0" is in train', 'line 8: utterance "s0/u1.wav" is also', 'is in "9"'),
    ):
        assert problem in result.output


def test_a_breakdown_by_an_unknown_column_is_told_with_the_known_ones(tmp_path, check):
    corpus = write_table(tmp_path, [row | {"Home Language": "Urdu"} for row in rows_of([6] * 4)])
    assert check(corpus, breakdown=["home language"]).exit_code == 0
    result = check(corpus, breakdown=["sex"])
    assert result.exit_code == 1 and 'no column "sex". It has age, home_language' in result.output


def test_long_lists_are_cut_unless_all_is_asked_for(tmp_path, check):
    corpus = write_table(tmp_path, rows_of([6, 6] + [""] * 6))
    assert check(corpus).output.count("has no age") == 10
    assert check(corpus, "--all").output.count("has no age") == 12
