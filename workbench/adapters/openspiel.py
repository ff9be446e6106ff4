"""OpenSpiel's turn-based games. The workbench makes every draw of chance itself."""

import json
from collections.abc import Mapping
from functools import lru_cache
from importlib.metadata import version
from typing import Any, ClassVar, Self

from workbench.adapters.adapter import MOST_OBSERVED, Adapter, Wrapper, define, engine, spec_of, spec_type_of
from workbench.adapters.openspiel_board import openspiel_board
from workbench.adapters.openspiel_trial import Trial, hides, known_to, tried
from workbench.base.errors import IllegalMove, SpecError, brief, unknown
from workbench.draw.default_board.scene import Viewer
from workbench.game.external import OPENSPIEL
from workbench.game.interface import Event, Game, Move
from workbench.game.registry import registered
from workbench.game.sides import Sides
from workbench.kit import Number, Picture, Rng, Spec
from workbench.state.fields import MOST_PLAYERS

_UNSET = -1
_FOLLOW_BOARD_SIZE = ("num_cols", "num_rows")
_SEATS = ("players", "num_players", "numPlayers")
_NO_PARAMETERS = "{}"
_MOST_COMPARED = 200


def from_openspiel(name: str) -> Spec:
    """A spec of one of OpenSpiel's turn-based games, such as "kuhn_poker" or "connect_four(rows=5)".

    New values of its parameters are first tried in another process, which cannot catch a crash in a rare position.
    Seats that always get the same return there are a team. It is played to win if the returns have a fixed sum and
    every win brings the same, and otherwise for its score. Training needs a tensor of at most 20,000 numbers.
    """
    if not isinstance(name, str):
        raise SpecError(f'name: must be that of an OpenSpiel game, such as "kuhn_poker", not {brief(name)}')
    short, bracket, rest = (part.strip() for part in name.partition("("))
    game = game_named(short)
    if bracket and not (rest.endswith(")") and all("=" in each for each in rest[:-1].split(",") if each)):
        raise SpecError(f'name: parameters are written "{short}(one=1,other=2)", not {brief(name)}')
    fields = {field.title: (key, field.default) for key, field in game.spec_type.model_fields.items() if field.title}
    changes = {}
    for key, _, text in (map(str.strip, each.partition("=")) for each in rest[:-1].split(",") if each):
        if key not in fields:
            raise SpecError(f"{short}: {unknown('parameter', key, fields)}")
        changes[fields[key][0]] = text if isinstance(fields[key][1], str) else _value_of(text)
    return spec_of(game, short, changes)


def _value_of(text: str) -> Any:
    try:
        return json.loads(text.lower())
    except ValueError:
        return text


def game_named(name: str) -> Game[Any, Any]:
    if known := registered().get(OPENSPIEL + name):
        return known
    kinds = {kind.short_name: kind for kind in engine("pyspiel", "openspiel").registered_games()}
    if name not in kinds:
        raise SpecError(unknown("OpenSpiel game", name, [each for each, kind in kinds.items() if not _why_not(kind)]))
    kind = kinds[name]
    if problem := _why_not(kind) or tried(name, _NO_PARAMETERS).problem:
        raise SpecError(f"{name}: {problem}")
    can_imagine = tried(name, _NO_PARAMETERS).can_resample
    return define(
        _Imagining if can_imagine else OpenSpielGame,
        spec_type_of(OPENSPIEL + name, *_parameters(kind), _playable),
        search_caveat="sees hidden information" if hides(kind) and not can_imagine else "",
    )


def _why_not(kind: Any) -> str:
    if kind.dynamics.name == "SIMULTANEOUS":
        return "its players move at the same time, and the workbench plays only games of turns"
    if kind.dynamics.name != "SEQUENTIAL":
        return "is a mean-field game, and the workbench plays only games of turns"
    if not kind.default_loadable:
        return "is made from another game or a file, and the workbench plays only games that stand alone"
    if kind.chance_mode.name == "SAMPLED_STOCHASTIC":
        return "keeps its own generator of chance, so its runs could not be repeated or undone"
    return ""


def _parameters(kind: Any) -> tuple[dict[str, Any], dict[str, Number]]:
    """The defaults, and what is known of their bounds."""
    defaults, game = dict(sorted(kind.parameter_specification.items())), _loaded(kind.short_name, _NO_PARAMETERS)
    used, numbers = game.get_parameters(), {}
    for key, value in defaults.items():
        if key in _SEATS:
            defaults[key] = game.num_players()
            numbers[key] = Number(kind.min_num_players, min(kind.max_num_players, MOST_PLAYERS))
        elif type(value) is int and (used.get(key) != value or (key in _FOLLOW_BOARD_SIZE and "board_size" in used)):
            # OpenSpiel works it out unless it is given, so the listed default is not what is played.
            defaults[key] = _UNSET
            numbers[key] = Number(_UNSET, 1e9, about="-1 leaves it to OpenSpiel", usual=(1, 2 * used.get(key, 5)))
    return defaults, numbers


def _call_of(spec: Any) -> tuple[str, str]:
    """The game's name, and as JSON the parameters that are not at their defaults."""
    fields = type(spec).model_fields.items()
    given = {
        field.title: value for key, field in fields if field.title and (value := getattr(spec, key)) != field.default
    }
    return spec.game.removeprefix(OPENSPIEL), json.dumps(given)


def _trial_of(spec: Any) -> Trial:
    return tried(*_call_of(spec))


def _playable(spec: Any) -> Any:
    if problem := _trial_of(spec).problem:
        name, given = _call_of(spec)
        raise ValueError(
            f"{', '.join(f'{key}={brief(value)}' for key, value in json.loads(given).items()) or name}: {problem}"
        )
    return spec


@lru_cache(maxsize=64)
def _loaded(name: str, parameters: str) -> Any:
    """Only parameters that have passed their trial get this far, since each spec is checked as it is made."""
    return engine("pyspiel", "openspiel").load_game(name, json.loads(parameters))


@lru_cache(maxsize=64)
def _tensor_of(name: str, parameters: str) -> tuple[str, int]:
    """The method of a state that a network reads, and its size. A seat's past matters only if something is hidden."""
    game = _loaded(name, parameters)
    kind, methods = game.get_type(), ["observation_tensor", "information_state_tensor"]
    offered = [each for each in methods[:: -1 if hides(kind) else 1] if getattr(kind, f"provides_{each}")]
    problem = "OpenSpiel gives no tensor of what a seat observes, so there is nothing to learn from"
    found = None
    for method in offered:
        if not (problem := tried(name, parameters, method).problem):
            found = method, int(getattr(game, f"{method}_size")())
            if found[1] <= MOST_OBSERVED:
                break
    if not found:
        raise SpecError(f"train: {name}: {problem}")
    return found


@lru_cache(maxsize=16)
def _move_names(name: str, parameters: str) -> tuple[str, ...]:
    names = tried(name, parameters).names
    return tuple(
        names.get(str(each)) or f"action {each}" for each in range(_loaded(name, parameters).num_distinct_actions())
    )


class OpenSpielState(Wrapper):
    """`state` is OpenSpiel's own, and is never at a node of chance."""

    def __init__(self) -> None:
        super().__init__()
        self.state: Any = None
        self._call = "", _NO_PARAMETERS

    def become(self, other: Self) -> None:
        super().become(other)
        if other.state is not None:
            self.state = other.state.clone()

    def _settle(self, state: Any, rng: Rng) -> None:
        while state.is_chance_node():
            actions, chances = zip(*state.chance_outcomes(), strict=True)
            state.apply_action(actions[rng.weighted(chances)])
        self.state, self._legal = state, dict.fromkeys(state.legal_actions())

    def _words(self) -> list[int]:
        return [] if self.state is None else [hash(tuple(self.state.history()))]

    def _data(self) -> dict[str, Any]:
        return {"score": self.state.returns(), "position": str(self.state)}

    def __repr__(self) -> str:
        return str(self.state)


class OpenSpielGame(Adapter):
    state_type: ClassVar[type[OpenSpielState]] = OpenSpielState
    _lists_moves = True

    def outside_rules(self) -> Any:
        return self.spec_type.model_fields["game"].default, version("open_spiel")

    def players(self, spec: Any) -> int:
        return int(_loaded(*_call_of(spec)).num_players())

    def sides_for(self, spec: Any) -> Sides:
        trial, game = _trial_of(spec), _loaded(*_call_of(spec))
        has_goal = not any(trial.teams) and (game.min_utility(), game.max_utility()) == (-1, 1)
        return Sides(tuple(trial.teams), trial.for_score, has_goal)

    def team_of(self, spec: Any, seat: int) -> int:
        return _trial_of(spec).teams[seat]

    def beat_game(self, spec: Any, s: OpenSpielState) -> bool:
        return self.sides_for(spec).has_goal and s.state.player_return(0) > 0

    def moves(self, spec: Any) -> tuple[str, ...]:
        return _move_names(*_call_of(spec))

    def setup(self, spec: Any, s: OpenSpielState, rng: Rng) -> None:
        s._call = _call_of(spec)
        s._settle(_loaded(*s._call).new_initial_state(), rng)

    def to_move(self, spec: Any, s: OpenSpielState) -> int:
        return max(0, int(s.state.current_player()))

    def legal(self, spec: Any, s: OpenSpielState, move: int) -> bool:
        return move in s._legal

    def _listed_moves(self, s: OpenSpielState) -> list[int]:
        return list(s._legal)

    def apply(self, spec: Any, s: OpenSpielState, move: int, rng: Rng) -> None:
        s.state.apply_action(move)
        s._settle(s.state, rng)

    def over(self, spec: Any, s: OpenSpielState) -> bool:
        return not s._legal and bool(s.state.is_terminal())

    def score(self, spec: Any, s: OpenSpielState, player: int) -> float:
        return float(s.state.player_return(player))

    def _tensor(self, spec: Any, s: OpenSpielState, seat: int) -> Any:
        return getattr(s.state, _tensor_of(*s._call)[0])(seat)

    def _tensor_size(self, spec: Any) -> int:
        return _tensor_of(*_call_of(spec))[1]

    def step(self, spec: Any, state: OpenSpielState, move: Move) -> list[Event]:
        """A move's name can depend on the position, as in chess."""
        names = _names_now(state)
        if isinstance(move, str) and move in names.values():
            move = next(action for action, name in names.items() if name == move)
        elif isinstance(move, str) and move not in self.moves(spec):
            raise IllegalMove(unknown("move", move, names.values()))
        (event,) = super().step(spec, state, move)
        return [event | {"move": names[state._run.line[0]]}]  # type: ignore[attr-defined]

    def is_secret(self, spec: Any, s: OpenSpielState, move: int, seat: int) -> bool:
        """It is if some other move would have looked the same to that seat."""

        def known_after(action: int) -> str | None:
            self.apply(spec, after := s.copy(), action, Rng())
            return None if after.state.is_terminal() else known_to(after.state, seat)

        if not hides(s.state.get_game().get_type()) or (known := known_after(move)) is None:
            return False
        return any(known_after(other) == known for other in list(s._legal)[:_MOST_COMPARED] if other != move)

    def picture_for(self, spec: Any, state: OpenSpielState, viewer: Viewer | None = None) -> Picture:
        viewer = viewer or Viewer(self.to_move(spec, state))
        names = _names_now(state) if viewer.seat == self.to_move(spec, state) else {}
        return openspiel_board(self, spec, state, viewer, names)

    def draw(self, spec: Any, state: OpenSpielState) -> Picture:
        return self.picture_for(spec, state)


class _Imagining(OpenSpielGame):
    def imagine(self, spec: Any, s: OpenSpielState, player: int, rng: Rng) -> None:
        s._settle(s.state.resample_from_infostate(player, rng.random), rng)

    def why_no_search(self, spec: Any) -> str:
        return (
            "" if _trial_of(spec).can_resample else "OpenSpiel cannot deal the unseen cards again with these parameters"
        )


def _names_now(s: OpenSpielState) -> Mapping[int, str]:
    seat = s.state.current_player()
    return {action: " ".join(s.state.action_to_string(seat, action).split()) for action in s._legal}
