from .adaptation import Adaptation as Adaptation, objects_in as objects_in, objects_of as objects_of
from .borrowing import (
    after as after,
    ahead_of as ahead_of,
    borrow as borrow,
    with_borrowed as with_borrowed,
    with_dependencies as with_dependencies,
)
from .comparison import Comparison as Comparison, PairVerdict as PairVerdict, StepPair as StepPair
from .counterpart import Counterpart as Counterpart, counterparts as counterparts
from .differences import Area as Area, Difference as Difference, DifferenceKind as DifferenceKind
from .procedure_changes import heading_changes as heading_changes
from .versions import compare as compare
