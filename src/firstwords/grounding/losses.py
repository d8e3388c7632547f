"""The two losses.

`similarity[i, j]` is that of utterance i and picture j, with the true pairs on the diagonal.
`pictures[j]` says which picture is in column j.
"""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

TEMPERATURE = 0.1


def impostors(pictures: Tensor) -> Tensor:
    """Mark in each row one pair at random that has another picture, if there is one."""
    allowed = pictures[:, None] != pictures
    draw = torch.rand(allowed.shape, device=allowed.device).where(allowed, -1)
    return (torch.arange(len(pictures), device=draw.device) == draw.argmax(1, True)) & allowed


def triplet_loss(similarity: Tensor, captions: Tensor, images: Tensor, margin: float) -> Tensor:
    """Equation 2: how far the impostors come within the margin, averaged over the true pairs.

    Row j of `captions` and of `images` marks the impostor of pair j.
    """
    true = similarity.diagonal()[:, None]
    wrong_caption = (similarity.T - true + margin).relu()
    wrong_image = (similarity - true + margin).relu()
    return (captions * wrong_caption + images * wrong_image).sum(dim=1).mean()


def infonce(similarity: Tensor, pictures: Tensor) -> Tensor:
    """The surprise at the true partner among all its impostors, summed over the two directions.

    Columns beyond the last pair's are further pictures, which serve only as impostors.
    """
    columns = torch.arange(len(pictures), device=pictures.device)
    true = columns[: len(similarity)]
    same_picture = (pictures[true, None] == pictures) & (true[:, None] != columns)
    logits = (similarity / TEMPERATURE).masked_fill(same_picture, -torch.inf)
    return cross_entropy(logits, true) + cross_entropy(logits[:, : len(true)].T, true)
