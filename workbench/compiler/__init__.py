"""Ordinary Python to machine code that gives Python's answers or none. docs/development.md has the outline."""
