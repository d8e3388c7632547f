import csv
import itertools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from firstwords import tables

FORMAT_1 = Path(__file__).parent / "fixtures" / "format1" / "output_folder"
WORDS = [
    *("@", "-", "=1+1", "+", "\tx", "\rx", "a\rb", "a\nb", 'a,"b"', " ", "ðə"),
    *("null", "nan", "NA", "None", "inf", "True", "TRUE"),
    *("007", "7", "-7", "1.50", "1e5", "1e+05"),
    *("'", "''", "'em", "'@", "''-", "'7", "'-7", "'True"),
]


def test_words_read_back_as_written_alone_and_beside_any_other(tmp_path):
    pairs = itertools.combinations_with_replacement(WORDS, 2)
    columns = {f"pair {number}": list(pair) for number, pair in enumerate(pairs)}
    tables.write(file := tmp_path / "table.csv", pd.DataFrame(columns))
    assert tables.read(file)[list(columns)].to_dict("list") == columns


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_no_word_is_a_formula_in_a_spreadsheet(dtype, tmp_path):
    table = pd.DataFrame({"word": WORDS, "signed": "-7"}, dtype=dtype)
    tables.write(file := tmp_path / "table.csv", table)
    with file.open(encoding="utf-8", newline="") as stream:
        cells = [cell for row in csv.reader(stream) for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@\t\r"))]
    assert tables.read(file)["word"].tolist() == WORDS


def test_numbers_truth_values_and_gaps_read_back_as_written(tmp_path):
    conditions = {"word": ["7", None], "augment": [True, False], "boost": [np.inf, 1e-9]}
    measurement = {"value": [-1.5, 2e20], "low": [np.nan, 0.5], "high": np.nan, "n": [-3, 10**12]}
    table = pd.DataFrame(conditions | measurement, index=[0, 0])
    tables.write(file := tmp_path / "table.csv", table)
    pd.testing.assert_frame_equal(tables.read(file), table.reset_index(drop=True))
    tables.write(file, table[:0])
    assert list(tables.read(file)) == list(table)


def test_a_table_of_format_1_gives_the_words_that_were_saved():
    table = tables.read(FORMAT_1 / "tables" / "one" / "words.csv")
    assert table["word"].tolist() == ["@", "-", "null", "nan", "007", "'em", "=a"]
    assert table["value"].tolist() == [-3, -2, -1, 0, 1, 2, 3]


def test_a_recorded_table_is_the_same_after_it_is_written_again(tmp_path):
    for file in tables.RESULTS.glob("*/**/*.csv"):
        tables.write(tmp_path / "again.csv", table := tables.read(file))
        pd.testing.assert_frame_equal(tables.read(tmp_path / "again.csv")[list(table)], table)
        assert pd.api.types.is_numeric_dtype(table["value"]), file
