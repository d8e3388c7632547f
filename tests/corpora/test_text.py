"""Text files and tables, however they were saved."""

from pathlib import Path

import pytest

from firstwords.corpora.text import read_lines, read_rows, write_lines
from firstwords.errors import InputError

LINES = ["déjà vu", "", "niño"]
TEXT = "\r\n".join(LINES)


@pytest.mark.parametrize("encoding", [None, "", "cp1251"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_settles_the_encoding(codec, encoding, tmp_path):
    (file := tmp_path / "a").write_bytes(f"\ufeff{TEXT}\n".encode(codec) * 2)
    assert read_lines(file, encoding=encoding) == LINES * 2


@pytest.mark.parametrize(
    ("codec", "encoding"),
    [
        ("latin-1", "Latin-1"),
        ("mac-roman", "macintosh"),
        ("utf-16-be", "utf-16-be"),
        ("cp1252", "a=cp1252"),
        ("cp1252", "some/a=cp1252, gbk"),
        ("utf-8", "b=cp1252"),
    ],
)
def test_any_other_encoding_is_named_for_all_files_or_for_one(codec, encoding, tmp_path):
    (file := tmp_path / "a").write_bytes(TEXT.encode(codec))
    assert read_lines(file, encoding=encoding) == LINES


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        (b"caf\xe9", "", "not UTF-8 text.*--encoding a=cp1252"),
        (b"caf\xe9", None, "not UTF-8 text; save it as UTF-8$"),
        (b"a\0b\0", "", "no byte-order mark.*--encoding"),
        (b"\xff\xfea", "", "not UTF-16-LE text"),
        (b"a", "klingon", "unknown encoding 'klingon'"),
        (b"a", "hex", "unknown encoding 'hex'"),
    ],
)
def test_a_message_names_only_a_mend_that_the_caller_has(content, encoding, message, tmp_path):
    (file := tmp_path / "a").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_lines(file, encoding=encoding)


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "above",
    ["", "Captions\n", "Ann, Bo, Cy\nDraft, 2nd\n\n", "A; b; c\n", "sep={}\n", '"sep={}"\n'],
)
def test_what_stands_above_a_table_does_not_change_its_cells(above, delimiter, tmp_path):
    rows = [["image", "caption"], ["0.png", '"a dog, a cat; a hen"'], ["1.png", '"red, big"']]
    table = "\n".join(map(delimiter.join, rows))
    (file := tmp_path / "a.csv").write_text(above.format(delimiter) + table)
    found = read_rows(file)
    assert found[-3:] == [rows[0], ["0.png", "a dog, a cat; a hen"], ["1.png", "red, big"]]
    assert len(found) == 3 + above.count("\n") - ("sep" in above)


def test_bare_commas_in_every_caption_and_note_are_no_delimiter(tmp_path):
    (file := tmp_path / "a.csv").write_text("a, b\nc, d\nimage;caption\n0.png;red, big, old\n")
    assert read_rows(file)[2:] == [["image", "caption"], ["0.png", "red, big, old"]]


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    write_lines(Path("~/a"), LINES)
    assert read_lines(Path("~/a")) == read_lines(tmp_path / "a") == LINES
