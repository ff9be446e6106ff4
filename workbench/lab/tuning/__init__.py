"""The searches behind `tune`, their results, and where they keep their trials."""
