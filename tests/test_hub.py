"""A model that cannot be downloaded is told of in one line, with the mend."""

import http.client
import logging
import socket
import sys
import time

import pytest
from huggingface_hub import constants

from firstwords.analysis import meanings
from firstwords.analysis.subjects import subject
from firstwords.errors import InputError
from firstwords.grounding import image_features
from firstwords.hub import loading


@pytest.fixture
def no_network(tmp_path, monkeypatch):
    """Nothing can be sent, nothing was downloaded before, and no retry waits."""

    def unreachable(*_, **__):
        raise socket.gaierror("Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", unreachable)
    monkeypatch.setattr(http.client.HTTPConnection, "send", unreachable)
    monkeypatch.setattr(time, "sleep", lambda _: None)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("gensim.downloader.BASE_DIR", str(tmp_path))
    monkeypatch.setattr(meanings, "SPACY", "en_core_absent")


@pytest.mark.parametrize(
    ("load", "mend"),
    [
        (lambda: subject("owner/speech"), "huggingface.co can be reached"),
        (lambda: meanings.meanings(["a dog"], sbert="owner/text"), "huggingface.co can be reached"),
        (lambda: image_features._network.__wrapped__("resnet18"), "huggingface.co can be reached"),
        (lambda: meanings._vectors("glove-twitter-25", [], None), "a word2vec file"),
        (meanings._tagger, "python -m spacy download en_core_absent"),
    ],
    ids=["speech", "sbert", "images", "word vectors", "tagger"],
)
def test_a_model_out_of_reach_is_one_line(load, mend, no_network, caplog, capfd):
    with pytest.raises(InputError, match=mend) as caught:
        load()
    assert "\n" not in str(caught.value)
    assert (caplog.text, capfd.readouterr().err) == ("", "")
    assert logging.getLogger().isEnabledFor(logging.ERROR)


@pytest.mark.parametrize(("given", "used"), [(30, 30), (1_500_000_000, 86_400)])
def test_a_timeout_is_kept_unless_it_would_overflow(given, used, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", given)
    with loading("a model", "owner/name"):
        timeout = constants.HF_HUB_ETAG_TIMEOUT
    assert timeout == used


def test_only_vectors_other_than_spacys_need_gensim(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    monkeypatch.setitem(sys.modules, "gensim.downloader", None)
    assert list(meanings._vectors(meanings.SPACY, ["dog", "zorbqx"], meanings._tagger())) == ["dog"]
    with pytest.raises(InputError, match="need gensim"):
        meanings._vectors("glove-twitter-25", [], None)
