"""What training makes smaller."""

from __future__ import annotations

from torch import Tensor
from torch.nn.functional import normalize

RANKING_MARGIN = 0.02
TRIPLET_MARGIN = 0.5


def squared_error(estimated: Tensor, true: Tensor) -> Tensor:
    """Hoffmann and Bergmann, eq. 15."""
    return (estimated - true).square().mean()


def ranking_loss(estimated: Tensor, true: Tensor) -> Tensor:
    """How far each query's cases fall short of their true order, two at a time. Both are queries by cases.

    No pair need be further apart than it truly is, so the true similarities have no loss.
    """
    gaps, leads = (values[:, :, None] - values[:, None, :] for values in (true, estimated))
    ordered = gaps > 0
    return ((gaps.clamp(max=RANKING_MARGIN) - leads).relu() * ordered).sum() / ordered.sum().clamp(min=1)


def triplet_loss(anchors: Tensor, positives: Tensor, negatives: Tensor) -> Tensor:
    """Eq. 1 of the semi-supervised paper, on unit vectors so that growing them cannot meet the margin."""
    near, far = ((normalize(anchors) - normalize(other)).square().sum(1) for other in (positives, negatives))
    return (near - far + TRIPLET_MARGIN).relu().mean()
