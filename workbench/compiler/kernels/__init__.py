"""Compiling rules with numba, and keeping the compiled code on disk."""
