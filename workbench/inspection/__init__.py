"""Finding all that a function uses, so that an edit to any of it is noticed."""
