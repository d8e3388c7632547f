import librosa
import numpy as np
import pytest
from PIL import Image

from firstwords.corpora.flite import say
from firstwords.corpora.picture_book import picture_book
from firstwords.errors import InputError
from firstwords.grounding.image_features import image_features
from firstwords.grounding.logmel import log_mel, speech_features


def test_log_mel_is_in_decibels_on_a_centred_10_ms_grid():
    samples = np.zeros(32000)
    samples[16000] = 0.1
    quiet, loud = log_mel(samples), log_mel(10 * samples)
    assert quiet.shape == (201, 40)
    assert quiet.sum(axis=1).argmax() == 100
    np.testing.assert_allclose(loud[100] - quiet[100], 20, atol=1e-3)


@pytest.mark.parametrize("voice", ["slt", "kal16"])
def test_log_mel_agrees_with_librosa(voice):
    samples = say("Look at the big doggie!", voice)[0] / 2**15
    power = librosa.feature.melspectrogram(
        y=samples, sr=16000, n_fft=400, hop_length=160, n_mels=40
    )
    np.testing.assert_allclose(log_mel(samples), librosa.power_to_db(power).T, atol=0.01)


def test_a_tone_falls_in_its_mel_band():
    # Slaney's scale puts 1 kHz at 15 mels and 8 kHz at 45.25, so band 13 is centred on 15.45.
    tone = np.sin(2 * np.pi * 1030 * np.arange(16000) / 16000)
    assert log_mel(tone)[50].argmax() == 13


def test_speech_features_follow_their_lines():
    split = picture_book([2, 2, 2]).train
    features = speech_features(split.lines)
    assert len(features) == 4
    for index, frames in enumerate(features):
        np.testing.assert_allclose(frames, log_mel(split.audio(index) / 2**15), atol=0.05)


def test_a_changed_photo_gives_new_features_and_a_moved_one_does_not(tmp_path, empty_store):
    Image.new("RGB", (50, 30), "red").save(photo := tmp_path / "a.png")
    red = np.array(image_features([photo], "resnet18"))
    moved = photo.rename(tmp_path / "b.png")
    assert np.array_equal(image_features([moved], "resnet18"), red)
    assert len(list(empty_store.rglob("*.npz"))) == 1
    Image.new("L", (50, 30), 90).save(moved)
    assert red.shape == (1, 512)
    assert not np.array_equal(image_features([moved], "resnet18"), red)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["<f2", ">f4", "<f8", "u1"])
def test_ready_made_features_are_taken_by_name_and_need_no_photos(save, order, dtype, tmp_path):
    features = np.array([[1, 3], [2, 4]], dtype, order=order)
    save(tmp_path / "vgg16_fc1.npz", names=["a.jpg", "b.jpg"], features=features)
    photos = [tmp_path / "b.jpg", tmp_path / "a.jpg"]
    assert np.array_equal(image_features(photos, "vgg16_fc1", folder=tmp_path), [[2, 4], [1, 3]])
    with pytest.raises(InputError, match=r"no row for c\.jpg"):
        image_features([tmp_path / "c.jpg"], "vgg16_fc1", folder=tmp_path)
    with pytest.raises(InputError, match=r"b\.jpg is missing"):
        image_features(photos, "resnet18", folder=tmp_path)


@pytest.mark.parametrize(
    "arrays",
    [
        {"features": [[1.0]]},
        {"names": ["a.jpg"], "features": [[1.0], [2.0]]},
        {"names": ["a.jpg"], "features": [[np.nan]]},
        {"names": ["a.jpg"], "features": [["one"]]},
        {"names": ["a.jpg"], "features": np.array([[1.0]], dtype=object)},
        {"names": np.array(["a.jpg"], dtype=object), "features": [[1.0]]},  # a pickle
    ],
)
def test_faulty_ready_made_features_are_refused(arrays, tmp_path):
    np.savez(tmp_path / "resnet18.npz", **arrays)
    with pytest.raises(InputError, match=r"resnet18\.npz"):
        image_features([tmp_path / "a.jpg"], "resnet18", folder=tmp_path)


def test_vgg16_features_agree_with_the_ready_made_ones(real):
    folder = real("flickr8k/vgg16_fc1.npz").parent
    names = real("flickr8k/Flickr_8k.devImages.txt").read_text().split()[:8]
    photos = [real(f"flickr8k/Flicker8k_Dataset/{name}") for name in names]
    ours, theirs = (
        np.array(image_features(photos, "vgg16_fc1", folder=f), float) for f in (None, folder)
    )
    cosines = (ours * theirs).sum(1) / np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs, axis=1)
    assert cosines.min() > 0.99


def test_ready_made_features_with_a_changed_value_are_refused(tmp_path):
    np.savez(file := tmp_path / "resnet18.npz", names=["a.jpg"], features=[[1.5]])
    file.write_bytes(file.read_bytes().replace(*(np.float64(x).tobytes() for x in (1.5, 2.5))))
    with pytest.raises(InputError, match=r"resnet18\.npz fails its checksum"):
        image_features([tmp_path / "a.jpg"], "resnet18", folder=tmp_path)
