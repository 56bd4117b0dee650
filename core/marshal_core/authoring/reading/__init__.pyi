from .confirmations import (
    Confirmable as Confirmable,
    as_free_text as as_free_text,
    choices as choices,
    confirmed as confirmed,
)
from .linker import Linker as Linker, import_linker as import_linker
from .readings import Completion as Completion, Reading as Reading, Unknown as Unknown
from .relinking import with_relinking as with_relinking
from .rereading import LABEL as LABEL, Rereading as Rereading, reread_library as reread_library
from .rewording import as_if_typed as as_if_typed
from .updates import (
    affected as affected,
    is_open as is_open,
    places_to_read as places_to_read,
    with_readings as with_readings,
)
