"""`wb.sweep` and `wb.threshold`: how a metric moves with a parameter."""
