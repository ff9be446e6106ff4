"""What the tools share: measures, provenance, results and their words."""
