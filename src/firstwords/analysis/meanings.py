"""What models of text say the captions mean: the judges of a search."""

import itertools
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.preprocessing import normalize

from firstwords.corpora.aligned import AlignedSpeech
from firstwords.equality import EqualByValue
from firstwords.errors import InputError, require
from firstwords.hub import loading
from firstwords.store import Arrays, Stored

SPACY = "en_core_web_lg"
SBERT = "sentence-transformers/paraphrase-distilroberta-base-v1"
_CONTENT = {"NOUN", "PROPN", "VERB", "ADJ"}


@dataclass(frozen=True, eq=False)
class Meanings(EqualByValue):
    """The captions' content words and sentence embeddings."""

    words: np.ndarray  # (captions, most words): indices into `similarity`, padded with -1
    similarity: np.ndarray  # the cosine of each pair of word vectors, then a row for the padding
    sentences: np.ndarray  # (captions, dimension), of unit length
    unknown: np.ndarray  # the content words that have no vector, and are left out

    @property
    def wordless(self) -> int:
        """How many captions have no content word with a vector, and so no SRS."""
        return int((self.words[:, 0] < 0).sum())


def meanings(texts: Sequence[str], *, vectors: str = SPACY, sbert: str = SBERT) -> Meanings:
    """Read captions with a tagger, word vectors and a sentence encoder.

    `vectors` is spaCy's `en_core_web_lg`, a word2vec file (binary if it ends in `.bin` or
    `.bin.gz`), or the name of a gensim download such as `word2vec-google-news-300`.
    """
    source = Path(vectors) if Path(vectors).is_file() else vectors
    local = sorted(file for file in Path(sbert).rglob("*") if file.is_file())
    sentences = _sentences(texts, sbert, local)["embeddings"]
    return Meanings(sentences=sentences, **_content_words(texts, source))


@Stored
def _sentences(texts: Sequence[str], sbert: str, files: Sequence[Path]) -> Arrays:
    """If the model is a folder, its `files` put its content into the key."""
    from sentence_transformers import SentenceTransformer

    with loading("sbert", sbert):
        encoder = SentenceTransformer(sbert)
    embeddings = encoder.encode(list(texts), normalize_embeddings=True, show_progress_bar=False)
    return {"embeddings": embeddings}


def meanings_of(speech: AlignedSpeech, *, vectors: str = SPACY, sbert: str = SBERT) -> Meanings:
    """The `meanings` of a corpus's utterances."""
    require("word" in speech.units, f"{speech.name} has no tier of words, so no meanings to judge")
    worded = speech.tokens.loc[speech.tokens["unit"] == "word", "utterance"].nunique()
    require(
        worded == len(speech.clips), f"some TextGrids of {speech.name} have no words: remove them"
    )
    return meanings(speech.texts, vectors=vectors, sbert=sbert)


def _tagger() -> Any:
    import spacy

    with loading("the tagger", SPACY, f"run 'python -m spacy download {SPACY}'"):
        return spacy.load(SPACY, exclude=["parser", "ner", "lemmatizer"])


def content_types(speech: AlignedSpeech, tags: Collection[str] = _CONTENT) -> set[str]:
    """The words that a tagger of English mostly takes for nouns, verbs or adjectives, or `tags`."""
    words = speech.tokens[speech.tokens["unit"] == "word"]
    sentences = words.groupby("utterance")["label"].agg(list).tolist()
    return set(_content_types(sentences, sorted(tags))["types"].tolist()) if sentences else set()


@Stored
def _content_types(sentences: Sequence[Sequence[str]], tags: Sequence[str]) -> Arrays:
    votes: Counter[str] = Counter()
    tagged = _tagger().pipe(" ".join(words) for words in sentences)
    for words, doc in zip(sentences, tagged, strict=True):
        # The tagger parts "it's" in two. A word has the tag of its first part.
        content = {token.idx for token in doc if token.pos_ in tags}
        starts = itertools.accumulate((len(word) + 1 for word in words), initial=0)
        for word, start in zip(words, starts, strict=False):
            votes[word] += 1 if start in content else -1
    return {"types": np.array(sorted(+votes), dtype=str)}


@Stored
def _content_words(texts: Sequence[str], source: str | Path) -> Arrays:
    tagger = _tagger()
    content = [[t.lower_ for t in doc if t.pos_ in _CONTENT] for doc in tagger.pipe(texts)]
    types = sorted({word for words in content for word in words})
    vectors = _vectors(source, types, tagger)
    row_of = {word: row for row, word in enumerate(vectors)}
    rows = [[row_of[word] for word in words if word in row_of] for words in content]
    matrix = np.stack(list(vectors.values())) if vectors else np.zeros((0, 1), np.float32)
    most, unit = max(1, *map(len, rows)), normalize(np.pad(matrix, ((0, 1), (0, 0))))
    return {
        "words": np.array([row + [-1] * (most - len(row)) for row in rows]),
        "similarity": unit @ unit.T,
        "unknown": np.array([word for word in types if word not in vectors], dtype=str),
    }


def _vectors(source: str | Path, words: Sequence[str], tagger: Any) -> dict[str, np.ndarray]:
    """The vector of each word that has one."""
    if source == SPACY:
        vocabulary = tagger.vocab
        return {word: vocabulary.get_vector(word) for word in words if vocabulary.has_vector(word)}
    vectors = _word2vec(source)
    return {word: vectors[word] for word in words if word in vectors}


def _word2vec(source: str | Path) -> Any:
    try:
        import gensim.downloader
        from gensim.models import KeyedVectors
    except ImportError as error:
        raise InputError(f"vectors other than {SPACY} need gensim, which ./run installs") from error
    mend = f"give {SPACY}, a word2vec file, or a gensim download within reach"
    with loading("the vectors", str(source), mend):
        if isinstance(source, Path):
            return KeyedVectors.load_word2vec_format(source, binary=".bin" in source.suffixes)
        return gensim.downloader.load(source)
