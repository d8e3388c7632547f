"""What models of text say the captions mean: the judges of a search."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from firstwords.corpora.flite import speakable
from firstwords.errors import InputError
from firstwords.store import Arrays, Stored

SPACY = "en_core_web_lg"
SBERT = "sentence-transformers/paraphrase-distilroberta-base-v1"
_CONTENT = {"NOUN", "PROPN", "VERB", "ADJ"}


@dataclass(frozen=True)
class Meanings:
    """The captions' content words and sentence embeddings."""

    words: np.ndarray  # (captions, most words): indices into `similarity`, padded with -1
    similarity: np.ndarray  # the cosine of each pair of word vectors
    sentences: np.ndarray  # (captions, dimension), of unit length
    unknown: np.ndarray  # the content words that have no vector, and are left out


def meanings(texts: Sequence[str], *, vectors: str = SPACY, sbert: str = SBERT) -> Meanings:
    """Read captions with a tagger, word vectors and a sentence encoder.

    `vectors` is spaCy's `en_core_web_lg`, a word2vec file (binary if it ends in `.bin` or
    `.bin.gz`), or the name of a gensim download such as `word2vec-google-news-300`.
    """
    spoken = [speakable(text) for text in texts]
    source = Path(vectors) if Path(vectors).is_file() else vectors
    local = sorted(file for file in Path(sbert).rglob("*") if file.is_file())
    sentences = _sentences(spoken, sbert, local)["embeddings"]
    return Meanings(sentences=sentences, **_content_words(spoken, source))


@Stored
def _sentences(texts: Sequence[str], sbert: str, files: Sequence[Path]) -> Arrays:
    """If the model is a folder, its `files` put its content into the key."""
    from sentence_transformers import SentenceTransformer

    try:
        encoder = SentenceTransformer(sbert)
    except OSError as error:
        raise InputError(f"cannot load sbert {sbert!r}: check the name and the network") from error
    embeddings = encoder.encode(list(texts), normalize_embeddings=True, show_progress_bar=False)
    return {"embeddings": embeddings}


@Stored
def _content_words(texts: Sequence[str], source: str | Path) -> Arrays:
    import spacy

    try:
        tagger = spacy.load(SPACY, exclude=["parser", "ner", "lemmatizer"])
    except OSError as error:
        raise InputError(
            f"the tagger is missing: run 'python -m spacy download {SPACY}'"
        ) from error
    content = [[t.lower_ for t in doc if t.pos_ in _CONTENT] for doc in tagger.pipe(texts)]
    types = sorted({word for words in content for word in words})
    vectors = _vectors(source, types, tagger).vectors_for_all(types)
    rows = [[vectors.get_index(word) for word in words if word in vectors] for words in content]
    most, unit = max(1, *map(len, rows)), vectors.get_normed_vectors()
    return {
        "words": np.array([row + [-1] * (most - len(row)) for row in rows]),
        "similarity": unit @ unit.T,
        "unknown": np.array([word for word in types if word not in vectors], dtype=str),
    }


def _vectors(source: str | Path, words: Sequence[str], tagger: Any) -> Any:
    from gensim.models import KeyedVectors

    if source == SPACY:
        vectors = KeyedVectors(tagger.vocab.vectors_length)
        known = [word for word in words if tagger.vocab.has_vector(word)]
        vectors.add_vectors(known, [tagger.vocab.get_vector(word) for word in known])
        return vectors
    try:
        if isinstance(source, Path):
            return KeyedVectors.load_word2vec_format(source, binary=".bin" in source.suffixes)
        import gensim.downloader

        return gensim.downloader.load(source)
    except (OSError, ValueError, EOFError) as error:
        choices = f"{SPACY}, a word2vec file, or a gensim download within reach"
        raise InputError(f"cannot load the vectors {str(source)!r}: give {choices}") from error
