"""`wb.compare`: whether a change is real, and the report that shows it."""
