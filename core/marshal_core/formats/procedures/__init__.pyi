from .notation import (
    NotationError as NotationError,
    read_duration as read_duration,
    read_number as read_number,
)
from .reader import ProcedureReader as ProcedureReader
from .text import (
    SUFFIX as SUFFIX,
    DeclaredSpelling as DeclaredSpelling,
    dumps as dumps,
    loads as loads,
    read_procedure as read_procedure,
    text_of as text_of,
)
