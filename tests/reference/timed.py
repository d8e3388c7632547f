"""Aligned speech without sound: each letter is a phone of 80 ms, and a comma is a pause."""

import pandas as pd

from firstwords.corpora.aligned import AlignedSpeech

PHONE = 0.08


def timed_speech(texts):
    rows = []
    for utterance, text in enumerate(texts):
        at = 2
        for word in text.split():
            if word != ",":
                rows.append((utterance, "word", word, at * PHONE, (at + len(word)) * PHONE))
                rows += [
                    (utterance, "phone", p, n * PHONE, (n + 1) * PHONE)
                    for n, p in enumerate(word, at)
                ]
            at += 3 if word == "," else len(word)
    tokens = pd.DataFrame(rows, columns=["utterance", "unit", "label", "start", "end"])
    return AlignedSpeech("made up", "made-up speech", list(texts), list(texts), tokens)
