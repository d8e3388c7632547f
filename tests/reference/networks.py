"""The encoders, the loss and recall, one utterance and one comparison at a time."""

import torch
from torch.nn import functional


def convolutional(encoder, frames):
    x, layers = frames.T[None], []
    for step, kernel, bias in zip(encoder.plan, encoder.kernels, encoder.biases, strict=True):
        if step.pool:
            x = functional.max_pool1d(x, 3, stride=2, padding=1)
        x = functional.conv1d(x, kernel.mT, bias, padding="same").relu()
        layers.append(x[0].T)
    return layers, layers[-1].amax(dim=0)


def recurrent(encoder, frames):
    kernel, bias = encoder.convolution.weight.view(-1, 6, 40).mT, encoder.convolution.bias
    layers = [functional.conv1d(functional.pad(frames.T, (2, 3)), kernel, bias, 3).relu().T]
    first, second, third = encoder.lstms
    layers.append(first(layers[-1])[0])
    layers.append(layers[-1] + second(layers[-1])[0])
    layers.append(layers[-1] + third(layers[-1])[0])
    return layers, layers[-1][-1]


def equation_2(speech, images, impostor_captions, impostor_images, margin):
    total = 0.0
    for j in range(len(speech)):
        true = torch.dot(speech[j], images[j])
        total += max(0, torch.dot(speech[impostor_captions[j]], images[j]) - true + margin)
        total += max(0, torch.dot(speech[j], images[impostor_images[j]]) - true + margin)
    return float(total)


def infonce(speech, images, pictures, temperature):
    total = 0.0
    for queries, candidates in (speech, images), (images[: len(speech)], speech):
        for j, query in enumerate(queries):
            rivals = [k for k in range(len(candidates)) if k == j or pictures[k] != pictures[j]]
            odds = {k: torch.exp(query @ candidates[k] / temperature) for k in rivals}
            total -= torch.log(odds[j] / sum(odds.values()))
    return float(total)


def recall(speech, images, picture_of, k):
    to_image = [
        picture_of[i] in sorted(range(len(images)), key=lambda j: -speech[i] @ images[j])[:k]
        for i in range(len(speech))
    ]
    to_speech = [
        j in picture_of[sorted(range(len(speech)), key=lambda i: -speech[i] @ images[j])[:k]]
        for j in range(len(images))
    ]
    return {
        "speech_to_image": sum(to_image) / len(to_image),
        "image_to_speech": sum(to_speech) / len(to_speech),
    }
