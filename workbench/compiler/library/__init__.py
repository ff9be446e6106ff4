"""Python's own functions and containers, written in the Python that compiles. Wherever one would raise, it stops."""
