import io

import openpyxl
import pandas as pd
import pytest
from typer.testing import CliRunner

from hmmdiv import InputError, choose_vocabulary, save_models, word_divergences
from hmmdiv.cli import app
from hmmdiv.uses.word_list import read_word_list


def texts(path):
    return [entry.text for entry in read_word_list(path)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", b"word\nsea bat\n7\n"),
        ("a.txt", b"\xef\xbb\xbf# Mine, in order\r\n word \r\n\r\nsea bat\r\n7"),
        ("a.txt", "word\nsea bat\n7\n".encode("utf-16")),
        ("a.txt", b"word, sea bat, 7\n"),
        ("a.txt", b'"word",\n"sea bat",\n"7"\n'),
        ("a.txt", b"1. word\n2. sea bat\n3) 7\n"),
        ("a.txt", "- word\n• sea bat\n* 7\n".encode()),
        ("a.csv", b"Word\nword\nsea bat\n7\n"),
        ("a.csv", b"kind;Words\nnoun;word\nnoun;sea bat\n;\nnumber;7\n"),
        ("a.txt", b"word\tcount\nword\t3\nsea bat\t2\n7\t1\n"),
    ],
)
def test_lists_as_people_save_them_give_the_same_words(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert texts(tmp_path / name) == ["word", "sea bat", "7"]


@pytest.mark.parametrize(
    "content", ["pat sea  bat", "pat\t9\nsea\t3\nbat\t1", "1,pat\n2,sea\n3,bat"]
)
def test_one_line_of_words_and_a_column_of_counts_are_read(tmp_path, content):
    (tmp_path / "a.txt").write_text(content)
    assert texts(tmp_path / "a.txt") == ["pat", "sea", "bat"]


def test_a_workbook_gives_its_column_of_words(tmp_path):
    book = openpyxl.Workbook()
    for row in (["My list"], ["count", "Word"], [3, "pat"], [1, 7]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert texts(tmp_path / "a.xlsx") == ["pat", "7"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# none yet\n\n", "has no words"),
        ("sea\npat\tP AE T\n", "line 2 has several columns"),
        ("pat 12\nsea 3\n", "a number beside each word"),
    ],
)
def test_an_unclear_list_is_refused(tmp_path, content, message):
    (tmp_path / "a.txt").write_text(content)
    with pytest.raises(InputError, match=message):
        read_word_list(tmp_path / "a.txt")


@pytest.fixture
def command(models, tmp_path):
    """Run `hmmdiv words` on a list with the given text."""
    save_models(models, tmp_path / "models.npz")

    def run(text, *options):
        (tmp_path / "words.txt").write_text(text)
        files = [str(tmp_path / name) for name in ("models.npz", "words.txt")]
        return CliRunner().invoke(app, ["words", *files, *options], catch_exceptions=False)

    return run


def test_the_command_prints_the_pairs_of_python_closest_first(models, command):
    done = command("pat\nsea\nbat\nPAT\nsee\n", "--seed", "2")
    assert "left out 1 repeat" in done.stderr
    printed = pd.read_csv(io.StringIO(done.stdout), sep="\t")
    table = word_divergences(models, ["pat", "sea", "bat", "see"], seed=2)
    assert len(printed) == 6 and printed["divergence"].is_monotonic_increasing
    for word, other, value in printed.itertuples(index=False):
        assert value == pytest.approx(table.loc[word, other], abs=1e-4)
    closest = command("pat\nsea\nsee\n", "--closest", "1").stdout
    assert closest == "word\tother\tdivergence\nsea\tsee\t0.0000\n"


def test_the_command_chooses_as_python_does(models, command):
    words = ["pat", "sea", "bat", "see", "sue"]
    chosen = command("\n".join(words), "--choose", "3").stdout.splitlines()
    assert chosen == choose_vocabulary(models, words, 3)


def test_the_command_names_the_line_of_a_missing_word(command):
    with pytest.raises(InputError, match=r'"qqzx".*words\.txt, line 3'):
        command("pat\n\nqqzx\n")
