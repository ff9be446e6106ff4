"""Spreadsheet files as sheets of cells. Nothing here knows what a spec is."""
