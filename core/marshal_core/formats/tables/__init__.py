"""Spreadsheet import: `reading.read_sheets`, `mapping.guess_mapping`, then `importing.plan_import`."""
