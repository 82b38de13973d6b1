import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.errors import InputError
from hmmdiv.files.text import read_lines, read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_usual_way_of_saving_gives_the_same_text(tmp_path, encoding, newline):
    text = "Það er “café”\ndon’t\n"
    (tmp_path / "a").write_bytes(text.replace("\n", newline).encode(encoding))
    assert read_text(tmp_path / "a") == text


@given(st.text("ab ʃəŋː°½—“é你\t\n", max_size=12))
def test_utf8_is_never_taken_for_anything_else(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "utf8"
    path.write_bytes(text.encode())
    assert read_text(path) == text


def test_lines_keep_their_numbers(tmp_path):
    (tmp_path / "a").write_text("\n a \n\t\nb")
    assert read_lines(tmp_path / "a") == [(2, "a"), (4, "b")]


def test_binary_and_missing_files_are_named(tmp_path):
    (tmp_path / "a").write_bytes(b"RIFF\0\0\x01")
    with pytest.raises(InputError, match="a is not text"):
        read_text(tmp_path / "a")
    with pytest.raises(InputError, match="b cannot be read"):
        read_text(tmp_path / "b")
