"""The suffixes of spreadsheets, apart from their readers, which are slow to import."""

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLE_SUFFIXES = (*SHEET_SUFFIXES, ".txt")
