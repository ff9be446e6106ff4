"""The search behind `tune`, and where it keeps its trials."""
