from .importing import ImportPlan as ImportPlan, Options as Options, plan_import as plan_import
from .mapping import (
    ColumnMapping as ColumnMapping,
    ColumnRole as ColumnRole,
    Content as Content,
    SheetMapping as SheetMapping,
    as_predicate as as_predicate,
    data_sheets as data_sheets,
    guess_mapping as guess_mapping,
)
from .names import loose as loose
from .reading import read_sheets as read_sheets
from .rows import Repeats as Repeats
from .sheet import Sheet as Sheet, text_of as text_of
from .statements import Problem as Problem
from .suffixes import SHEET_SUFFIXES as SHEET_SUFFIXES, TABLE_SUFFIXES as TABLE_SUFFIXES
from .values import DateOrder as DateOrder, DecimalMark as DecimalMark
