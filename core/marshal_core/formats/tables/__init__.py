"""Spreadsheets. An import is `reading.read_sheets`, `mapping.guess_mapping` and `importing.plan_import`."""

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
