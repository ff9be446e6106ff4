"""What two holders of one value can do to each other: whether it can change, and whether it can keep memory."""

from workbench.compiler.kinds import CellAt, Foreign, Generator, Kind, ListOf, Made, ObjectAt


def is_immutable(kind: Kind) -> bool:
    """As far as compiled rules go, which can change nothing from outside them."""
    return not any(map(_can_change, kind.walk()))


def _can_change(kind: Kind) -> bool:
    return isinstance(kind, Made | Foreign) or kind.is_pile or getattr(kind, "writable", False)


def can_keep_memory(kind: Kind) -> bool:
    """Whether a function that is given it could leave in it the address of something new."""
    for each in kind.walk():
        if isinstance(each, ListOf | ObjectAt | Generator) or (
            isinstance(each, CellAt) and "ptr" in each.field().parts
        ):
            return True
    return False
