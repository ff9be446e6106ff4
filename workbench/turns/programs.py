"""Compiled programs: kept while their rules stand, and explained when there can be none."""

import threading
import warnings
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from weakref import WeakSet

import numpy as np

from workbench.bots.names import Seat, words_to_think
from workbench.bots.rules import Brief, Terms
from workbench.compiler.kinds import BOOL, FLOAT, INT, SCALARS, Foreign, Kind, Layout, TupleOf, View
from workbench.compiler.layouts import spec_kind
from workbench.compiler.packing import Packer
from workbench.compiler.program import Program, Stopped
from workbench.compiler.refusals import CannotCompile, Differs
from workbench.learning.policy import Policy
from workbench.spec.model import Spec
from workbench.state.model import State
from workbench.turns.cross_check import MOST_PLAYOUTS, difference_in_choice
from workbench.turns.referee import choose

WHOLES, REALS = View(Layout(INT), writable=True), View(Layout(FLOAT), writable=True)
_SEATS, _SPANS = View(Layout(INT), "tuple"), View(Layout(TupleOf((INT, INT, INT, BOOL))), "tuple")
TERMS = TupleOf((INT, INT, INT, _SEATS, BOOL, BOOL, _SPANS, INT), Terms)
SLOWLY = "with the same results but more slowly"

_NOTES = frozenset({"about", "spec_version", "origins", "targets"})
_MOST_KEPT = 48
_CHOICES_CHECKED = 3  # chosen
_programs: OrderedDict[Any, Program] = OrderedDict()
_lock = threading.RLock()
_last_warning: list[Any] = []
_last_packed: list["Packed"] = []
_warned_of: WeakSet[Program] = WeakSet()


class RunsAsPython(UserWarning):
    """Some rules cannot be compiled. The results are the same, and take longer."""


class Packed(NamedTuple):
    """The packer keeps the words' memory alive."""

    spec: Spec
    kind: Kind
    packer: Packer
    words: list[int] | CannotCompile
    sizes: Any
    catalog: Any


def kind_of(value: Any) -> Kind:
    """Of a spec, a state, a kernel's record, an array, a number, or a named tuple of these."""
    match value:
        case Spec():
            return next((last.kind for last in _last_packed[:] if last.spec is value), None) or spec_kind(value, _NOTES)
        case State():
            return value._layout().kind
        case tuple():
            return TupleOf(tuple(map(kind_of, value)), type(value))
        case np.ndarray():
            return {"<i8": WHOLES, "<f8": REALS}.get(value.dtype.str) or View(
                Layout(Foreign(value.dtype)), writable=True
            )
    return SCALARS.get(type(value)) or Foreign(value.dtype)


NETWORKS = View(Layout(kind_of(Policy.blank(1, ["move"], None).network(State))), "tuple")
BRIEF = TupleOf((INT, REALS, WHOLES, NETWORKS), Brief)


def packed(spec: Spec, game: Any) -> Packed:
    """A tool asks for one spec's words several times in a row."""
    sizes, catalog = game.state_type._sizes, game.catalog.words
    for last in _last_packed[:]:
        if last.spec is spec and last.sizes == sizes and last.catalog is catalog:
            return last
    kind, packer = kind_of(spec), Packer()
    try:
        words: list[int] | CannotCompile = packer.spec_words(spec, kind, sizes.rows_in(spec), catalog.ctypes.data)
    except CannotCompile as refusal:
        words = refusal
    made = Packed(spec, kind, packer, words, sizes, catalog)
    _last_packed[:] = [made] if _is_frozen(spec) else []
    return made


def _is_frozen(spec: Spec) -> bool:
    """A list or a dict in it can be edited in place, and those have no hash."""
    try:
        hash(tuple(value for name, value in spec if name not in _NOTES))
    except TypeError:
        return False
    return True


def program_for(rules: Any, bots: Any, entry: Callable[..., int], arguments: Sequence[Kind]) -> Program:
    """`rules` and `bots` are all that `entry` holds."""
    key = rules, bots, tuple(arguments)
    with _lock:
        if key not in _programs or not _programs[key].is_current():
            _programs[key] = Program(entry, arguments)
        _programs.move_to_end(key)
        while len(_programs) > _MOST_KEPT:
            _programs.popitem(last=False)
        return _programs[key]


def cross_check(program: Program, what: Any, difference: Callable[[], str]) -> None:
    """Once for each program and `what`. A difference ends all use of the program."""
    with _lock:
        if not program.refusal and what not in program.checked:
            if found := difference():
                program.refusal = Differs(found)
            program.checked.add(what)


def sentence(refusal: CannotCompile) -> str:
    if isinstance(refusal, Differs):
        return (
            f"The compiled rules were tried beside Python, and {refusal}. This is a fault in the workbench. "
            "These results are from plain Python, which is right but slower."
        )
    reason, _, advice = str(refusal).partition(": ")
    subject = "A rule" if not refusal.place or refusal.place.is_ours else "L" + str(refusal.place)[1:]
    cause = f"{reason} ({advice})" if advice else reason
    return f"{subject} cannot be compiled because {cause}, so the game runs as plain Python, {SLOWLY}."


def warn_once(rules: Any, program: Program, unless: Callable[[], bool] = bool) -> None:
    """If the program was refused, say why."""
    if (refusal := program.refusal) and program not in _warned_of:
        _warned_of.add(program)
        if not unless():
            warn(rules, sentence(refusal), refusal.place.line if refusal.place else 0)


def warn(rules: Any, text: str, line: int = 0) -> None:
    """Without a file's name, which in a notebook is a long temporary one."""
    if _last_warning != [rules, text]:  # a game's programs would all say the same
        warnings.warn_explicit(text, RunsAsPython, "your game", line)
        _last_warning[:] = rules, text


class CompiledBot:
    """Called as the bot is, from Python. Whatever the machine code leaves undone, the bot's Python does."""

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._program: Program | None = None

    def __call__(self, game: Any, spec: Any, terms: Terms, s: Any, rng: Any, brief: Brief) -> Any:
        chooser = self._seat.chooser
        if self._program is None:

            def entry(spec: Any, terms: Terms, s: Any, rng: Any, brief: Brief, line: Any) -> int:
                return choose(game, chooser, spec, terms, game.rebuilt(spec, terms, s, line), rng, brief)

            kinds = kind_of(spec), TERMS, kind_of(s), kind_of(rng), BRIEF, WHOLES
            self._program = program_for(game, chooser, entry, kinds)
        if not len(line := game.line_to(s)):
            return chooser(game, spec, terms, s, rng, brief)
        program, few = self._program, brief._replace(budget=min(brief.budget, MOST_PLAYOUTS), report=np.empty(0))

        def compiled(brief: Brief) -> int:
            packer, of_spec = Packer(), packed(spec, game)
            if isinstance(of_spec.words, CannotCompile):
                raise of_spec.words
            words = [*of_spec.words, *packer.words((terms, s, rng, brief, line), TupleOf(program.arguments.items[1:]))]
            return program(words, words_to_think([self._seat._replace(budget=brief.budget)], terms))

        def python() -> int:
            return choose(game, chooser, spec, terms, s, rng.copy(), few)

        with suppress(CannotCompile):  # a number of the spec is too large
            if (checked := len(program.checked)) < _CHOICES_CHECKED:
                cross_check(program, checked, lambda: difference_in_choice(lambda: compiled(few), python))
            warn_once(game, program)
            try:
                if not program.refusal:
                    return compiled(brief)
            except Stopped as stop:
                stop.raise_if_endless()
        return chooser(game, spec, terms, s, rng, brief)
