"""The machine code of each operation. Whatever an operation does not model exactly, it refuses."""
