"""Are the states that bots imagine honest? They must keep what the seat sees, lose no card, and reveal nothing."""

from collections import Counter
from itertools import combinations
from typing import Any

import numpy as np

from workbench.checks.run_checks import CheckFailure
from workbench.flows.catalog import as_json
from workbench.spec.model import Spec
from workbench.state.chance import Rng
from workbench.state.fields import Leaf
from workbench.state.imagining import redeal
from workbench.state.model import leaves_of
from workbench.turns.game import TurnGame

LEAK, LOST, ALTERED = "imagining leaks", "imagining loses cards", "imagining changes what is seen"

_SAMPLES = 40
_SURE = 6  # standard errors; a check makes hundreds of these tests
_MOST_TESTS = 12
_SIBLINGS = 4


class ImaginingChecks:
    def __init__(self, game: TurnGame, spec: Spec, seed: int) -> None:
        self._game, self._spec, self._rng = game, spec, Rng()
        self._rng._restart(seed, -1)
        self._rules = game._rules(spec)
        self._leaves = [
            leaf for leaf in leaves_of(self._rules.state_type) if not leaf.name.startswith("_") or leaf.slot.cards
        ]
        self._piles = [leaf for leaf in self._leaves if leaf.slot.is_pile]
        self._seats = range(game.players(spec))
        self._openings = [game.reset(spec, seed + offset) for offset in range(_SIBLINGS)]
        self._tests_left = _MOST_TESTS
        self.is_needed = self._rules.hides

    def of_openings(self) -> None:
        for seat in self._seats:
            self._among_siblings(self._openings, seat)

    def at(self, state: Any) -> None:
        mover = self._game.seat_to_move(self._spec, state)
        imagined = self._imagined(state, mover)
        self._keeps_what_is_seen(state, imagined, mover)
        self._keeps_the_cards(state, imagined, mover)
        if type(self._game).imagine is not TurnGame.imagine:
            redeal(twin := state.copy(), mover, self._rng)
            self._cannot_tell_apart(state, twin, mover)
        self._after_unseen_moves(state, mover)

    def _imagined(self, state: Any, seat: int) -> Any:
        self._rules.imagine(self._spec, imagined := state.copy(), seat, self._rng)
        return imagined

    def _cards(self, state: Any) -> Counter[int]:
        return Counter(card for leaf in self._piles for card in as_json(leaf.inside(state)))

    def _keeps_what_is_seen(self, state: Any, imagined: Any, seat: int) -> None:
        # A game may keep a secret in a field that it has not marked, so only marked fields and piles are held to this.
        is_marked = self._game.state_type._has_secrets
        for leaf in self._leaves:
            is_held = leaf.owner == seat or (is_marked and leaf.is_public and leaf.slot.is_pile)
            if is_held and leaf.inside(state) != leaf.inside(imagined):
                found = f"{leaf.name} from {leaf.inside(state)} to {leaf.inside(imagined)}"
                raise CheckFailure(ALTERED, f"`imagine` changes {found}, which seat {seat} can see")
        game, spec = self._game, self._spec
        vars(imagined)["_run"] = state._run
        imagined = self._rules.numbered(spec, imagined)
        if game.legal_moves(spec, imagined) != game.legal_moves(spec, state) or game.to_move(spec, imagined) != seat:
            cause = "They depend on something hidden, or `imagine` changes something that the seat can see"
            raise CheckFailure(ALTERED, f"seat {seat} has other legal moves in a state that it imagines. {cause}")

    def _keeps_the_cards(self, state: Any, imagined: Any, seat: int) -> None:
        for leaf in self._piles:
            if (size := len(leaf.inside(imagined))) != len(leaf.inside(state)):
                found = f"{size} items in {leaf.name}, which has {len(leaf.inside(state))}"
                raise CheckFailure(LOST, f"seat {seat} imagines {found}")
        true, made_up, deck = self._cards(state), self._cards(imagined), self._cards(self._openings[0])
        has_one_deck = true <= deck and all(self._cards(opening) == deck for opening in self._openings)
        if has_one_deck and made_up != true:
            lost, gained = (sorted(each.elements()) for each in (true - made_up, made_up - true))
            raise CheckFailure(
                LOST, f"seat {seat} imagines a state without the cards {lost}, and with {gained} instead"
            )

    def _after_unseen_moves(self, state: Any, mover: int) -> None:
        """Two moves, or two outcomes of one, may look alike to a seat."""
        legal, siblings = self._game.legal_moves(self._spec, state), []
        for number in range(_SIBLINGS):
            after = self._game.copy(state)
            after._run.rng._restart(self._rng.below(2**62), 0)
            self._game.step(self._spec, after, legal[number % len(legal)])
            # A card that has left every pile was presumably seen as it went.
            if self._cards(after).total() >= self._cards(state).total() and not self._game.over(self._spec, after):
                siblings.append(after)
        for seat in self._seats:
            if seat != mover or len(legal) == 1:
                self._among_siblings(siblings, seat)

    def _among_siblings(self, siblings: list[Any], seat: int) -> None:
        views = [[_seen(leaf, each, seat) for leaf in self._leaves] for each in siblings]
        for (a, view), (b, other) in combinations(zip(siblings, views, strict=True), 2):
            if view == other and a._words() != b._words():
                self._cannot_tell_apart(a, b, seat)
                return

    def _cannot_tell_apart(self, a: Any, b: Any, seat: int) -> None:
        """They look the same to the seat, so what it imagines must resemble `a` no more from `a` than from `b`."""
        differing = [leaf for leaf in self._leaves if leaf.inside(a) != leaf.inside(b)]
        if not differing or self._tests_left <= 0:
            return
        self._tests_left -= 1
        samples = [[self._imagined(source, seat) for _ in range(_SAMPLES)] for source in (a, b)]
        for leaf in differing:
            ours, theirs = (np.array([_likeness(leaf, each, a, b) for each in sample]) for sample in samples)
            if np.any(ours.mean(0) - theirs.mean(0) > _SURE * np.sqrt((ours.var(0) + theirs.var(0) + 0.1) / _SAMPLES)):
                raise CheckFailure(LEAK, f"what seat {seat} imagines gives away the true {leaf.name}. {self._advice()}")

    def _advice(self) -> str:
        if type(self._game).imagine is not TurnGame.imagine:
            return "`imagine` must replace all that the seat cannot see"
        return (
            "Dealing its pool again cannot hide it, since the pool holds nothing else that it could be. "
            "Keep the other possibilities in a hidden pile of the same pool, or write `imagine`"
        )


def _seen(leaf: Leaf, state: Any, seat: int) -> Any:
    value = leaf.inside(state)
    if leaf.is_seen_by(seat) or not leaf.slot.is_pile:
        return value if leaf.is_seen_by(seat) else None
    return [card if leaf.slot.cards and value.is_known(place, seat) else None for place, card in enumerate(value)]


def _likeness(leaf: Leaf, imagined: Any, a: Any, b: Any) -> list[int]:
    """How much more it is like `a` than `b`: for a pile, in the cards that it holds, and at each place."""
    ours, first, second = (as_json(leaf.inside(state)) for state in (imagined, a, b))
    if not leaf.slot.is_pile:
        return [(ours == first) - (ours == second)]
    shared = [(Counter(ours) & Counter(other)).total() for other in (first, second)]
    places = [(ours[i : i + 1] == first[i : i + 1]) - (ours[i : i + 1] == second[i : i + 1]) for i in range(len(first))]
    return [shared[0] - shared[1], *places]
