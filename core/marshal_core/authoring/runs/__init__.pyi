from .account import (
    ALTERED as ALTERED,
    as_recorded as as_recorded,
    correction_text as correction_text,
    deviates as deviates,
    deviations as deviations,
    deviations_text as deviations_text,
    is_approved as is_approved,
    revision_text as revision_text,
    state_text as state_text,
    substitution_text as substitution_text,
    value_text as value_text,
)
from .marking import (
    Input as Input,
    InputNeeded as InputNeeded,
    RunState as RunState,
    asks_for_a_value as asks_for_a_value,
    is_witnessed as is_witnessed,
    least_wait as least_wait,
    takes_a_value as takes_a_value,
    takes_words as takes_words,
    with_typed as with_typed,
)
from .progress import ALERTS as ALERTS, is_ticked as is_ticked
from .record import as_run_record as as_run_record
from .replay import as_done as as_done
from .sealing import (
    as_corrected as as_corrected,
    can_sign as can_sign,
    corrected as corrected,
    signed as signed,
)
from .start import Importer as Importer, begin as begin, named_runs as named_runs
from .values import series_of as series_of
