"""`==` gives an answer for every dataclass that holds an array."""

import ast
import re
from dataclasses import replace

from reference.toys import toy_pairs

from firstwords.corpora.phonemes import from_words
from firstwords.corpora.transcripts import parse
from firstwords.fingerprints import PACKAGE


def test_segmentations_are_equal_if_their_words_are():
    parted, joined = from_words([["yu", "si"]]), from_words([["yusi"]])
    assert parted == from_words([["yu", "si"]]) != joined
    assert parted.corpus == joined.corpus != from_words([["yu"], ["si"]]).corpus
    assert parted.corpus != from_words([["zu", "si"]]).corpus  # the same numbers, of other units
    assert parted != parted.corpus
    assert [joined, parted].index(from_words([["yu", "si"]])) == 1


def test_what_holds_a_segmentation_is_compared_by_it():
    text, again = (parse(["yu si"], "mine", spaces="words") for _ in range(2))
    assert text == again != replace(text, gold=from_words([["yusi"]]))


def test_lists_of_arrays_are_compared_array_by_array():
    assert toy_pairs(1) == toy_pairs(1) != toy_pairs(2)


def test_no_dataclass_of_arrays_keeps_the_generated_comparison_which_raises():
    raising = []
    for file in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ClassDef):
                decorators = " ".join(map(ast.unparse, node.decorator_list))
                fields = [each for each in node.body if isinstance(each, ast.AnnAssign)]
                types = [ast.unparse(field.annotation) for field in fields]
                held = " ".join(each for each in types if not each.startswith("Callable"))
                generated = "dataclass" in decorators and "eq=False" not in decorators
                if generated and re.search("ndarray|DataFrame|Series|Tensor", held):
                    raising.append(f"{file.name}: {node.name}")
    assert raising == []
