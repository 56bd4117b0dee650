"""Descriptions as sparse vectors, with a dimension for each token and a learnt weight in it.

A word that training never saw still matches itself and nothing else, which a short dense vector cannot do.
"""

from __future__ import annotations

import torch
from torch import Tensor, nn

from marshal_core.neural.encoding import FORMS, UNIT, Graphs
from marshal_core.neural.layers import Hashed

# By form, before training: that an attribute is there says little, and its value and its parts about half.
_START = (0.03, 0.5, 0.5, 0.5, 0.5)


class Lexicon(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # For queries and for cases: a level, and how it changes with the number of tokens in the entry.
        self.forms, self.groups = Hashed(4, len(FORMS), spread=0), Hashed(4, 2039, spread=0)
        self.tokens = Hashed(2, 16_381, spread=0)
        with torch.no_grad():
            self.forms.table[:, :2] = self.forms.table.new_tensor(_START).log()[:, None] / 2

    def forward(self, graphs: Graphs) -> tuple[Tensor, Tensor]:
        """Each token's weight in a query and in a case, as two columns, and its entry's share of the whole.

        Before training, the products of the two columns add up to a cosine for each entry.
        """
        tokens, _, forms, groups, shares, counts = graphs.tokens.columns
        levels, slopes = (self.forms(forms) + self.groups(groups)).chunk(2, 1)
        # A single token's own weight learns slowly: most are seen in only a few graphs.
        logs = levels + self.tokens(tokens) / 4 + (slopes / 4 - 0.5) * counts.log()[:, None]
        return logs.exp(), shares / UNIT
