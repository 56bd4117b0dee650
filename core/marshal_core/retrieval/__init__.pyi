from .arrays import fits as fits
from .library import MAX_PMS as MAX_PMS, SECONDS as SECONDS, Library as Library
from .macfac import (
    FeatureStage as FeatureStage,
    FirstStage as FirstStage,
    mac_fac as mac_fac,
    shortlist as shortlist,
)
from .nesting import graph_of as graph_of
from .tasks import TaskSearch as TaskSearch
