"""What the library's Python cannot say for itself. Each has machine code in operations/natives.py, and no Python."""

from operator import index
from typing import Annotated, Any

from workbench.compiler.primitives import native


def _intrinsic(name: str) -> Any:
    return native(name)(lambda *_: NotImplemented)


refuse = _intrinsic("refuse")
"""refuse(reason): the rules cannot be compiled, unless the kinds show that this line is never reached."""
struct = _intrinsic("struct")
"""struct(cls, **fields): an object that never changes, and so needs no memory."""
replaced = _intrinsic("replaced")
"""A named tuple's `_replace`."""
same = _intrinsic("same")
"""`a is b or a == b`, as containers compare their items."""
is_mapping = _intrinsic("is_mapping")
"""Whether it is a dict. It refuses any other object with `keys`, which Python would read as one."""
present = _intrinsic("present")
"""A value that is known not to be None."""
is_field = _intrinsic("is_field")
"""Whether a list is a pile or an array of the state."""
is_static = _intrinsic("is_static")
"""Whether a tuple's length is known while compiling."""
shape_of = _intrinsic("shape_of")
"""A small count that is written in the rules as a tuple of that length, so that it stays known. Else the count."""
sortable = _intrinsic("sortable")
"""It refuses, or stops at, a value whose order might depend on the method of sorting."""
resizable = _intrinsic("resizable")
"""It stops at an array, whose length is fixed."""

push = _intrinsic("push")
filled = _intrinsic("filled")
truncate = _intrinsic("truncate")
make_room = _intrinsic("make_room")
"""make_room(items, count): for at least so many."""
move_items = _intrinsic("move_items")
"""move_items(items, to, first, count), with no check."""
matching_lanes = _intrinsic("matching_lanes")
"""matching_lanes(items, first, wanted), with no check."""
append_items = _intrinsic("append_items")
"""append_items(into, items, first, count), with no check."""
as_tuple = _intrinsic("list_to_tuple")
"""Of a list that nothing else holds."""
address_of_row = _intrinsic("address_of_row")
"""By its number among the rows that piles hold."""

fused = _intrinsic("fused")
"""a * b + c, rounded once."""
floored = _intrinsic("floored")
real = _intrinsic("real")
"""A number as a float. Unlike `float`, it takes no text."""

MISSING: Any = object()
ENDED: Any = object()
"""A generator yields it to have no next item, and yet go on if it is asked again, as Python's own iterators do."""

# An argument with one of these types is converted as the call is made, even if a generator only reads it later.
Iter = Annotated[Any, iter]
Index = Annotated[int, index]
Real = Annotated[float, real]
Pool = Annotated[Any, tuple]
