"""`wb.tune`: searching for a setting that meets the targets, or is best for a metric."""
