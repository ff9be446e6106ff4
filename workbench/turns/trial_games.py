"""Playing a flow's trial games: as machine code, and in Python wherever that cannot go."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.base.errors import SpecError
from workbench.bots.rules import Terms
from workbench.compiler.kinds import INT
from workbench.compiler.packing import Packer
from workbench.compiler.program import Endless, Stopped
from workbench.compiler.refusals import Place
from workbench.flows import trials
from workbench.flows.catalog import Catalog, closed, open_catalog
from workbench.flows.numbering import MOVES
from workbench.flows.trials import OPTIONS, QUESTIONS, TRIES, WIDEST, SecretInVariable
from workbench.turns.programs import TERMS, WHOLES, packed, program_for

# Chosen: what trial games may use up.
_MOST_GAMES, _MOST_QUESTIONS, _MOST_OPTIONS = 300, 6_000, 100_000
_MOST_TWINNED, _MOST_TWINNED_IN_PYTHON, _MOST_FAULTS = 60_000, 1_500, 4
_MOST_CATALOGS = 64

Trial = Callable[[int], int]
"""It plays one seed."""


def catalog_for(game: Any, spec: Any) -> Catalog:
    kept, key = game.script.catalogs, (game.state_type, spec.hash)
    if (found := kept.get(key)) is None:
        try:
            found = _explored(game, spec, may_compile=True)
        except Stopped:
            found = _explored(game, spec, may_compile=False)
        kept[key] = found
        for old in list(kept)[:-_MOST_CATALOGS]:
            kept.pop(old, None)
    return found  # type: ignore[no-any-return]


def _explored(game: Any, spec: Any, may_compile: bool) -> Catalog:
    """An error is left for a true run to tell, with its bot and its seed."""
    game, faults = replace(game, catalog=open_catalog()), 0
    tally = np.zeros(TRIES + game.catalog.words[MOVES], np.int64)
    in_python, compiled = _trials(game, spec, tally, is_twinned=False)
    for seed in range(1, 1 + _MOST_GAMES):
        if tally[QUESTIONS] > _MOST_QUESTIONS or tally[OPTIONS] > _MOST_OPTIONS or faults == _MOST_FAULTS:
            break
        try:
            (compiled if compiled and may_compile else in_python)(seed)
        except Stopped:
            raise
        except Exception as error:
            faults = _MOST_FAULTS if isinstance(error, Endless) else faults + 1
    if not (faults or tally[QUESTIONS]):
        raise never_asks(game.game)
    return closed(game.catalog, spec, int(tally[WIDEST]))


def look_for_secrets(game: Any, spec: Any) -> None:
    """Machine code finds the seeds that are worth Python's time."""
    if game.catalog.has_no_secrets:
        return
    tally, faults = np.zeros(TRIES, np.int64), 0
    in_python, compiled = _trials(game, spec, tally, is_twinned=True)
    for seed in range(1, most := _MOST_TWINNED if compiled else _MOST_TWINNED_IN_PYTHON):
        if tally[QUESTIONS] + seed > most or faults == _MOST_FAULTS:
            break
        with suppress(Stopped, Endless):
            if compiled and not compiled(seed):
                continue
        try:
            in_python(seed)
            faults += compiled is not None
        except SecretInVariable as error:
            raise SecretInVariable(f"{spec.id}: {error}") from None
        except Exception:  # a bot will meet it too, and say more
            faults += 1
    game.catalog.has_no_secrets = True


def _trials(game: Any, of: Any, tally: Any, is_twinned: bool) -> tuple[Trial, Trial | None]:
    """Both sorts of trial share one program."""
    terms, program = game.game._terms(of, int(game.catalog.words[MOVES])), None

    def entry(spec: Any, terms: Terms, tally: Any, is_twinned: int, seed: int) -> int:
        if is_twinned:
            return trials.meets_secret(game, spec, terms, seed, tally)
        return trials.explore(game, spec, terms, seed, tally)

    def compiled(seed: int) -> int:
        assert program and isinstance(spec.words, list)
        try:
            return program([*spec.words, *packer.words(terms, TERMS), *packer.words(tally, WHOLES), is_twinned, seed])
        except Stopped as stop:
            stop.raise_if_endless()
            raise

    spec, packer = packed(of, game), Packer()
    if game.game.compiled and isinstance(spec.words, list):
        program = program_for(game, trials, entry, (spec.kind, TERMS, WHOLES, INT, INT))
    return lambda seed: entry(of, terms, tally, is_twinned, seed), compiled if program and not program.refusal else None


def never_asks(game: Any) -> SpecError:
    code = game.flow.__code__
    return SpecError(f"the flow at {Place(code, code.co_firstlineno)} ends without asking. Write `yield kit.ask(...)`")
