"""The triplet loss: equation 2 of Khorrami & Räsänen (2021)."""

import torch
from torch import Tensor

TEMPERATURE = 0.1  # of the softmax over impostors


def triplet_loss(similarity: Tensor, captions: Tensor, images: Tensor, margin: float) -> Tensor:
    """Mean over true pairs of how far their impostors come within the margin.

    `similarity[i, j]` is that of utterance i and picture j, with true pairs on the diagonal.
    Row j of `captions` and of `images` weighs the impostors of pair j, and sums to 1 or 0.
    """
    true = similarity.diagonal()[:, None]
    wrong_caption = (similarity.T - true + margin).relu()
    wrong_image = (similarity - true + margin).relu()
    return (captions * wrong_caption + images * wrong_image).sum(dim=1).mean()


def impostors(similarity: Tensor, pictures: Tensor, kind: str) -> Tensor:
    """Weigh the columns as impostors for each row. A pair with the same picture is never one.

    `one` draws one at random, as the paper does. `hard` favours those that look most like the
    true pair, by a softmax of their similarity.
    """
    allowed = pictures[:, None] != pictures
    if kind == "one":
        draw = torch.rand_like(similarity) * allowed
        return ((draw == draw.amax(dim=1, keepdim=True)) & allowed).float()
    closeness = (similarity.detach() / TEMPERATURE).masked_fill(~allowed, -1e9)
    return closeness.softmax(dim=1) * allowed
