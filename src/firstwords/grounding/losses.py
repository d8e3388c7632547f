"""The two losses.

`similarity[i, j]` is that of utterance i and picture j, with the true pairs on the diagonal.
`labels[j]` says what the picture in column j shows. In a corpus without labels, that is which
picture it is. Two pairs with the same label are never each other's impostors.
"""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

TEMPERATURE = 0.1


def impostors(labels: Tensor) -> Tensor:
    """Mark in each row one pair at random that has another label, if there is one."""
    allowed = labels[:, None] != labels
    draw = torch.rand(allowed.shape, device=allowed.device).where(allowed, -1)
    return (torch.arange(len(labels), device=draw.device) == draw.argmax(1, True)) & allowed


def triplet_loss(similarity: Tensor, captions: Tensor, images: Tensor, margin: float) -> Tensor:
    """Equation 2: how far the impostors come within the margin, averaged over the true pairs.

    Row j of `captions` and of `images` marks the impostor of pair j.
    """
    true = similarity.diagonal()[:, None]
    wrong_caption = (similarity.T - true + margin).relu()
    wrong_image = (similarity - true + margin).relu()
    return (captions * wrong_caption + images * wrong_image).sum(dim=1).mean()


def infonce(similarity: Tensor, labels: Tensor) -> Tensor:
    """The surprise at the true partner among all its impostors, summed over the two directions.

    Columns beyond the last pair's are further pictures, which serve only as impostors.
    """
    columns = torch.arange(len(labels), device=labels.device)
    true = columns[: len(similarity)]
    same_label = (labels[true, None] == labels) & (true[:, None] != columns)
    logits = (similarity / TEMPERATURE).masked_fill(same_label, -torch.inf)
    return cross_entropy(logits, true) + cross_entropy(logits[:, : len(true)].T, true)
