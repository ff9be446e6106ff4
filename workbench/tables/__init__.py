"""A spec's tables as spreadsheets.

A file becomes sheets of cells (`delimited`, `workbook`), a sheet becomes rows (`header`, `layout`, `rows`,
`values`), and the rows go into the spec (`importing`). `exporting` goes the other way.
"""
