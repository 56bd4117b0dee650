from .accepting import LABEL as LABEL, acceptance as acceptance, coverage as coverage
from .mining import mine as mine
from .proposal import (
    KIND_WORDS as KIND_WORDS,
    PLURALS as PLURALS,
    Example as Example,
    Fate as Fate,
    Proposal as Proposal,
    Term as Term,
    TermKey as TermKey,
    Variant as Variant,
)
