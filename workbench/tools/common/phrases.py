"""Words that results share: titles made from names, counts and lists."""

from workbench.base.errors import SpecError
from workbench.base.words import capitalised as capitalised
from workbench.base.words import listed as listed
from workbench.base.words import words_of as words_of
from workbench.spec import paths
from workbench.spec.model import Spec


def parameter_title(spec: Spec, path: str) -> str:
    """`cards.inferno.damage` as "inferno's damage". A path that is no parameter stays as it is."""
    try:
        *parents, field = location = paths.locate(spec, path)
    except SpecError:
        return path
    if not isinstance(field, str) or isinstance(paths.value_at(spec, location), tuple):
        return path
    owner = paths.value_at(spec, tuple(parents))
    given = [mark.title for mark in type(owner).model_fields[field].metadata if getattr(mark, "title", "")]
    title = given[0] if given else words_of(field)
    is_row = parents and isinstance(parents[-1], int)
    return f"{getattr(owner, 'id', parents[-1])}'s {title}" if is_row else title


def stat_title(stat: str) -> str:
    """`p99` as "99th percentile"."""
    if not stat.startswith("p"):
        return stat
    number = stat[1:]
    ending = "th" if number[-2:] in ("11", "12", "13") else {"1": "st", "2": "nd", "3": "rd"}.get(number[-1], "th")
    return f"{number}{ending} percentile"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
