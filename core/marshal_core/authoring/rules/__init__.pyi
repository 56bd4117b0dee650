from .acceptance import (
    accepting as accepting,
    declining as declining,
    learnable as learnable,
    reopening as reopening,
    verdict_on as verdict_on,
)
from .learning import learn as learn
from .proposal import (
    FEW as FEW,
    LEAST_SUPPORT as LEAST_SUPPORT,
    ProposedRule as ProposedRule,
    Sighting as Sighting,
)
