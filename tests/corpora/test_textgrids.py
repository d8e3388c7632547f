"""TextGrids that Praat opens, and those that are really damaged."""

import pytest

from firstwords.corpora.textgrids import read_textgrid
from firstwords.corpora.tiers import TierNames
from firstwords.errors import InputError

LONG = """File type = "ooTextFile"
Object class = "TextGrid"

xmin = 0
xmax = 1
tiers? <exists>
size = 2
item []:
    item [1]:
        class = "TextTier"
        name = "tones"
        xmin = 0
        xmax = 1
        points: size = 1
        points [1]:
            number = 0.25
            mark = "H*"
    item [2]:
        class = "IntervalTier"
        name = "words"
        xmin = 0
        xmax = 1
        intervals: size = 2
        intervals [1]:
            xmin = 0.0000625
            xmax = 0.5
            text = "say ""2"" [1]!"
        intervals [2]:
            xmin = 0.50
            xmax = 1.0
            text = "été"
"""
SHORT = """File type = "ooTextFile"
Object class = "TextGrid"

0
1
<exists>
1
"IntervalTier"
"words"
0
1
2
0.0000625
0.5
"say ""2"" [1]!"
0.50
1.0
"été"
"""
WORDS = [('say "2" [1]!', 0.0000625, 0.5), ("été", pytest.approx(0.5, abs=1e-15), 1)]


def words(folder, content, encoding="utf-8"):
    (folder / "a.TextGrid").write_text(content, encoding=encoding)
    (spans,) = TierNames().speakers(read_textgrid(folder / "a.TextGrid"))
    return [span[1:] for span in spans]


@pytest.mark.parametrize("form", [LONG, SHORT], ids=["long", "short"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ('"été"\n', '"été"'),
        ("0.0000625", "6.25e-05"),
        ("0.50", "0.4999999999999999"),
        ("\n\n", "\n"),
        ("\n", "\r\n"),
        (" = ", "="),
        ("1.0\n", '1.0 ! 2 "comments"\n'),
        ("0.5", "0,5"),
        ('"ooTextFile"\nObject class = ', '"ooTextFile short"\n'),
    ],
)
def test_each_way_of_writing_gives_the_same_words(form, old, new, tmp_path):
    assert words(tmp_path, form.replace(old, new)) == WORDS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_so_does_each_encoding_with_a_byte_order_mark(encoding, tmp_path):
    assert words(tmp_path, LONG, encoding) == WORDS


def test_an_interval_of_no_length_or_beyond_the_stated_size_is_read(tmp_path):
    assert words(tmp_path, SHORT + '1 1 "a" 1 2 "b"') == [*WORDS, ("a", 1, 1), ("b", 1, 2)]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('0.50\n1.0\n"été"\n', "", "line 15: the file ends where a time should come"),
        ("<exists>\n1", "<exists>\n2", "line 18: the file ends where a tier's class"),
        ("0.50\n", "", "line 17: the interval's end time is missing"),
        ("0.50", "0.5O", "line 16: a time is not a number"),
        ('""2""', '"2"', "line 15: a quotation mark is not closed, or not doubled"),
        ('"été"', '"été', "line 18: a quotation mark is not closed"),
        ("0.50", "0.3", "line 16: an interval starts before the one before it ends"),
        ("1.0", "0.4", "line 16: an interval ends before it starts"),
        ('"TextGrid"', '"Pitch 1"', "line 2: save it in Praat as a text file"),
        ("Interval", "Pitch", "line 8: a tier's class must be"),
    ],
)
def test_a_real_fault_names_its_line_and_cause(old, new, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        words(tmp_path, SHORT.replace(old, new))


def test_another_encoding_is_named_without_the_file(tmp_path):
    with pytest.raises(InputError, match=r"^its TextGrid cannot be read: this is not UTF-8"):
        words(tmp_path, SHORT, "latin-1")


def test_the_sample_files_of_other_tools_read_as_praatio_reads_them(real):
    from praatio import textgrid

    files = sorted(real("../formats/textgrid").glob("*.TextGrid"))
    assert files
    for file in files:
        theirs = textgrid.openTextgrid(str(file), False, "silence", "rename").tiers
        assert [tier.intervals for tier in read_textgrid(file)] == [
            [(label, start, end) for start, end, label in tier.entries]
            for tier in theirs
            if isinstance(tier, textgrid.IntervalTier)
        ]
