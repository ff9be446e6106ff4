"""`check_game`: does a game keep the promises that undo, replays and statistics rest on?"""

import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workbench.base.errors import SpecError, brief, unknown
from workbench.base.json_files import read_json
from workbench.base.paths import shipped
from workbench.checks.run_checks import NEVER_ENDS, CheckFailure, Probe
from workbench.checks.subprocess_check import repeat_in_subprocess
from workbench.checks.time_limit import finishes
from workbench.checks.turn_checks import TurnProbe, bots_to_check, undeclared_teams
from workbench.compiler.program import Endless
from workbench.game.interface import Game, Move, game_of, seeds_for
from workbench.game.loading.pinned import name_of_game, rules_from
from workbench.game.metrics import Metric
from workbench.games import read_spec
from workbench.spec.model import Spec
from workbench.tools.common.phrases import counted
from workbench.turns.faults import RuleError
from workbench.turns.referee import Unending

_MOST_MOVES_SHOWN = 30
_RUNS_IN_SUBPROCESS = 10
_PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True)
class GameProblem:
    """To see it, make `moves` in `wb.play(spec, seed)`. A problem of the class as a whole has no seed."""

    kind: str
    detail: str
    bot: str | None = None
    seed: int | None = None
    moves: tuple[Move, ...] = ()

    def __str__(self) -> str:
        text = f"{self.kind.capitalize()}: {self.detail}."
        if self.seed is None:
            return text
        shown, rest = list(self.moves[:_MOST_MOVES_SHOWN]), len(self.moves) - _MOST_MOVES_SHOWN
        more = f" and {rest:,} more, in the problem's `moves`" if rest > 0 else ""
        return f"{text}\n  Bot {self.bot}, seed {self.seed}, moves {shown}{more}"


@dataclass(frozen=True, repr=False)
class GameCheck:
    """True if the game passed. `problems` holds the first example of each kind."""

    game: str
    runs: int
    problems: tuple[GameProblem, ...]
    not_compared: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The metrics of which batch and hand play could not be compared, each with the reason."""
    notes: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.problems

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        if self.passed:
            checks = "every check that could be made" if self.not_compared else "every check"
            lines = [f"{self.game} passed {checks}, in {self.runs} runs."]
        else:
            lines = [
                f"{self.game} has {counted(len(self.problems), 'problem')}.",
                *(f"- {problem}" for problem in self.problems),
            ]
        for reason in dict.fromkeys(self.not_compared.values()):
            names = ", ".join(name for name, why in self.not_compared.items() if why == reason)
            lines.append(f"Batch and hand play were not compared on {names}: {reason}.")
        lines += self.notes
        return "\n".join(lines)


def check_game(
    game: type[Game[Any, Any]] | Game[Any, Any] | Spec | str,
    seeds: int | Iterable[int] | None = None,
    *,
    seconds: float = 30,
) -> GameCheck:
    """Play each bot on some seeds, and say what is wrong with the game, with the seed and moves that show it.

    `game` is a game's class, its name, or a spec of it. `seeds` says how many, or which. `seconds` limits each check
    of each run.
    """
    if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not seconds > 0:
        raise SpecError(f"seconds: must be a number above 0, not {brief(seconds)}")
    rules, spec = _game_and_spec(game)
    chosen = seeds_for(spec, range(1, min(max(rules.default_runs // 100, 3), 20) + 1) if seeds is None else seeds)
    if faults := _metric_faults(rules, spec):
        return GameCheck(spec.game, 0, tuple(GameProblem("bad metrics", fault) for fault in faults))
    problems: dict[str, GameProblem] = {}
    probes = _probes(rules, spec, [int(seed) for seed in chosen])

    def note(probe: Probe, failure: CheckFailure) -> None:
        run = failure.run or (probe.bot, probe.seed, tuple(probe.moves))
        problems.setdefault(failure.kind, GameProblem(failure.kind, failure.detail, *run))

    for probe in probes:
        for check in [*probe.prerequisites(), *probe.further_checks()]:
            if failure := _failure_of(check, seconds):
                note(probe, failure)
                if check in probe.prerequisites() or failure.kind == NEVER_ENDS:
                    break
        if NEVER_ENDS in problems:
            break
    if not problems and (found := repeat_in_subprocess(probes[:_RUNS_IN_SUBPROCESS], seconds)):
        note(*found)
    not_compared = {name: reason for probe in probes for name, reason in probe.not_compared.items()}
    notes = dict.fromkeys(note for bot in {probe.bot: None for probe in probes} for note in rules.run_notes(spec, bot))
    of_teams = undeclared_teams(rules.as_turn_game(), spec) if rules.as_turn_game() is rules and not problems else []
    return GameCheck(spec.game, len(probes), tuple(problems.values()), not_compared, (*notes, *of_teams))


def _probes(game: Game[Any, Any], spec: Spec, seeds: list[int]) -> list[Probe]:
    if game.as_turn_game() is game:
        probes = [TurnProbe(game, spec, bot, seed) for seed in seeds for bot in bots_to_check(game.as_turn_game())]
        probes[0].is_first = True
        return [*probes]
    bots = [bot for bot in game.bots if bot == game.default_bot(spec) or _can_play(game, spec, bot)]
    return [Probe(game, spec, bot, seed) for seed in seeds for bot in bots]


def _game_and_spec(given: object) -> tuple[Game[Any, Any], Spec]:
    if isinstance(given, Spec):
        return game_of(given), given
    if isinstance(given, str):
        return _game_and_spec(_usual_spec(given))
    if not (isinstance(given, Game | type) and hasattr(given, "spec_type")):
        raise SpecError(f"expected a subclass of Game that has a spec_type, its name or its spec, not {brief(given)}")
    game = rules_from(given)
    return game, _usual_spec(name_of_game(game), game.spec_type)


def _usual_spec(name: str, spec_type: type[Spec] | None = None) -> Spec:
    path = shipped("specs") / f"{name}.json"
    if path.is_file():
        return read_spec(read_json(path), name)
    data, source = {"game": name, "id": name}, f"{name}, with no numbers but its defaults"
    return spec_type.from_data(data, source) if spec_type else read_spec(data, name)


def _metric_faults(game: Game[Any, Any], spec: Spec) -> list[str]:
    metrics = game.metrics(spec)
    if not (hasattr(metrics, "values") and all(isinstance(metric, Metric) for metric in metrics.values())):
        return ['`metrics` must return a dict like {"won": Metric("The player won", "bool")}']
    if "seed" in metrics:
        return ["`seed` is a column of every table already. Give that metric another name"]
    names = (game.outcome_for(spec), *game.headline_for(spec))
    return [f"outcome and headline: {unknown('metric', name, metrics)}" for name in names if name not in metrics]


def _can_play(game: Game[Any, Any], spec: Spec, bot: str) -> bool:
    """A game may refuse a bot for one spec, as Ashdeck does its script bot when there is no script."""
    try:
        game.runner(spec, bot)
    except Exception as error:
        return not isinstance(error, SpecError)
    return True


def _kind_of(error: RuleError) -> str:
    kinds = {OverflowError: "overflow", Endless: NEVER_ENDS, Unending: NEVER_ENDS}
    return kinds.get(type(error.__cause__), "raises an error")  # type: ignore[arg-type]


def _failure_of(check: Callable[[], None], seconds: float) -> CheckFailure | None:
    try:
        if finishes(check, seconds):
            return None
        advice = "Look for an endless loop, or a run with neither an end nor a step cap. If it is slow, raise `seconds`"
        return CheckFailure(NEVER_ENDS, f"still busy after {seconds:g} s. {advice}")
    except CheckFailure as failure:
        return failure
    except RuleError as error:
        return CheckFailure(_kind_of(error), error.what, (error.bot, error.seed, error.moves) if error.bot else None)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if not Path(frame.filename).is_relative_to(_PACKAGE)]
        where = f" in {theirs[0].name}, at `{theirs[0].line}`" if theirs else ""
        return CheckFailure("raises an error", f"{type(error).__name__}{where}: {error}")
