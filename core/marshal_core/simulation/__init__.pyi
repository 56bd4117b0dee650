from .checking import MOST_BINDINGS as MOST_BINDINGS, Moment as Moment, assess as assess, moment as moment
from .conditions import holds as holds
from .impact import Impact as Impact, ImpactCheck as ImpactCheck, ImpactKind as ImpactKind
from .listing import (
    Mismatch as Mismatch,
    MismatchKind as MismatchKind,
    mismatches as mismatches,
    with_listed as with_listed,
)
from .parameter_choices import choices as choices, options as options
from .state import State as State
from .step_options import actions_at as actions_at, arguments_at as arguments_at
from .world import World as World
