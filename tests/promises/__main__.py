"""`python -m tests.promises` adds today's new names and arguments to docs/promised.txt."""

from tests.promises import promises
from tests.promises.surface import surface

lines = promises.grown(promises.read(), list(surface()))
promises.LIST.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")
