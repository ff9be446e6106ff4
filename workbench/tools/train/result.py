"""What `train` gives: a bot that is also a result. It is saved as JSON data."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from workbench.base.errors import SpecError
from workbench.base.json_files import check_version, read_json, write_json
from workbench.base.paths import PathLike
from workbench.game.bot import Bot
from workbench.game.registry import registered
from workbench.spec.model import Spec
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.result import Result
from workbench.tools.history.recording import logged
from workbench.tools.train.strategy import Strategy
from workbench.turns.game import turn_game
from workbench.turns.trainer import Course, Point, Trained

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart

_VERSION = 1
_WHY_NO_CURVE = "it was interrupted or those are too few"
_CLEAR_GAIN = 0.02  # chosen: of the share of wins, or of all that training gained in score
_OFTEN_CUT = 0.01  # chosen


@dataclass(frozen=True)
class Setting:
    """How a bot was trained, and on what."""

    spec: str
    spec_hash: str
    effort: float
    seed: int
    against: str
    goes_on: bool
    sides: int
    counts_wins: bool
    not_compiled: str


class TrainedBot(Result, Bot):
    """Give it to any tool as `bot=`. `table` is its learning curve, and `strategy` says what it does."""

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(self, trained: Trained, setting: Setting, spec: Spec | dict[str, Any], rival: str = "") -> None:
        """A saved spec stays data until it is needed, since its game may not be loaded."""
        Bot.__init__(self, trained.learned.bot.about, trained.learned)
        self._trained, self._setting, self._spec, self._rival = trained, setting, spec, rival
        table = pd.DataFrame(trained.curve, columns=list(Point._fields))
        learned, seeds = trained.learned, f"training seed {setting.seed}, effort {setting.effort:g}"
        source = Provenance(learned.game, setting.spec, setting.spec_hash, "trained", seeds, "", learned.rules)
        Result.__init__(self, table.rename(columns={"value": self._measure}), [source], self._notes())

    @classmethod
    def of(cls, trained: Trained, spec: Spec, effort: float, course: Course) -> Self:
        game = turn_game(spec, "train")
        sides, why = (
            game.sides_for(spec),
            [] if trained.is_compiled else game.run_notes(spec, course.against or "random"),
        )
        how = effort, course.seed, str(course.against or ""), bool(course.start)
        setting = Setting(spec.id, spec.hash, *how, sides.count, sides.plays_to_win, " ".join(why))
        return cls(trained, setting, spec, course.against or "")

    @cached_property
    @logged
    def strategy(self) -> Strategy:
        """What it does, in at most 15 plain rules, and how much weaker those play."""
        spec, name = self._spec, self._trained.learned.game
        if not isinstance(spec, Spec):
            if name not in registered():
                raise SpecError(f"strategy: it is found by playing {name!r}, so load that game first")
            spec = registered()[name].spec_type.from_data(spec, "strategy: the spec that the bot was trained on")
        game, against = turn_game(spec, "strategy"), self._setting.against
        # A file does not hold a rival that was a function, and a search would take too long.
        rival = self._rival or (against if against in game.bots else "")
        is_quick = rival and not any(seat.budget for seat in game._seats(spec, rival))
        return Strategy(game, spec, self._trained, rival if is_quick else None)

    def searching(self, playouts: int) -> Bot:
        """This bot with a search of so many playouts a move, as "trained:N" is."""
        return self._trained.learned.searching(playouts).bot

    @property
    def is_improving(self) -> bool | None:
        """Whether the second half of its training made it clearly better. None if it has no curve."""
        return self._trend > 0 if self._trained.curve else None

    @property
    def _trend(self) -> int:
        """1 if the second half of its training made it clearly better, -1 if clearly worse, and otherwise 0."""
        curve = self._trained.curve
        half, last = min(curve, key=lambda point: abs(point.work - 0.5)), curve[-1]
        least = _CLEAR_GAIN * (1 if self._setting.counts_wins else abs(last.value - curve[0].value))
        noise = ((half.high - half.low) ** 2 + (last.high - last.low) ** 2) ** 0.5 / 2
        gain, clear = last.value - half.value, max(least, noise)
        return int(gain > clear) - int(gain < -clear)

    @property
    def _measure(self) -> str:
        return "wins" if self._setting.counts_wins else "score"

    @property
    def _is_against_itself(self) -> bool:
        return self._setting.sides > 1 and not self._setting.against

    def _text(self, value: float) -> str:
        return f"{value:.1%}" if self._setting.counts_wins else f"{value:,.4g}"

    def _does(self, point: Point, interval: bool = False) -> str:
        ends = f" ({self._text(point.low)} to {self._text(point.high)})" if interval else ""
        return f"{'wins' if self._setting.counts_wins else 'scores'} {self._text(point.value)}{ends}"

    @property
    def finding(self) -> str:
        setting, curve, games = self._setting, self._trained.curve, f"{self._trained.games:,} games"
        if not curve:
            return f"Trained on {setting.spec} in {games}. It has no curve, since {_WHY_NO_CURVE}."
        if self._is_against_itself:
            half = min(curve, key=lambda point: abs(point.work - 0.5))
            what = f"Trained on {setting.spec} in {games} against itself. "
            what += f"Its half-trained self {self._does(half)} against it."
        else:
            rival = f" against {setting.against}" if setting.against else ""
            what = f"Trained on {setting.spec} in {games}, it {self._does(curve[-1], True)}{rival}."
        more = f"effort={4 * setting.effort:g}"
        trends = {
            1: f"It was still improving: try {more}.",
            0: "Its second half showed no clear gain.",
            -1: f"It did better halfway than at the end: try another seed, or {more}.",
        }
        return f"{what} {trends[self._trend]}"

    def _notes(self) -> list[str]:
        trained, notes = self._trained, []
        if not trained.is_compiled:
            notes.append(
                "It was trained in plain Python on one core, so it saw perhaps a fiftieth of the games that compiled "
                f"rules would give it, and plays worse. {self._setting.not_compiled}".strip()
            )
        if trained.cut_games > _OFTEN_CUT * trained.games:
            notes.append(f"{trained.cut_games:,} of its games reached `max_moves` with no end, and counted as losses.")
        return notes

    def _readable(self) -> pd.DataFrame:
        rows = [
            (f"{p.games:,}", self._text(p.value), f"{self._text(p.low)} to {self._text(p.high)}")
            for p in self._trained.curve
        ]
        return pd.DataFrame(rows, columns=["games", self._measure, "95% interval"])

    def _chart(self) -> "Chart | None":
        from workbench.tools.train.plot import learning_curve

        setting, curve = self._setting, self._trained.curve
        rival = "the finished bot" if self._is_against_itself else setting.against
        even = 1 / setting.sides if setting.sides > 1 and setting.counts_wins else None
        return learning_curve(curve, setting.counts_wins, rival, even) if curve else None

    def save(self, path: PathLike) -> Path:
        """As JSON that holds data and no code. `wb.load_bot` opens it."""
        spec = self._spec.to_data() if isinstance(self._spec, Spec) else self._spec
        data = _plain({"setting": asdict(self._setting), "spec": spec, **self._trained.data()})
        return write_json(path, {"bot_version": _VERSION, "checksum": _checksum(data), **data})


def load_bot(path: PathLike) -> TrainedBot:
    """A bot that `save` wrote. It plays any spec that has the rules, the seats and the moves that it learnt."""
    data = read_json(path)
    if "bot_version" not in data:
        raise SpecError(f"{path}: is not a saved bot, since it has no bot_version")
    check_version(f"{path}: bot_version", data.pop("bot_version"), _VERSION)
    try:
        if data.pop("checksum") != _checksum(data):
            raise ValueError("its checksum does not match")
        return TrainedBot(Trained.from_data(data), Setting(**data["setting"]), dict(data["spec"]))
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error).splitlines()[0]
        raise SpecError(f"{path}: the saved bot is damaged: {cause}. Train it again") from None


def _plain(data: dict[str, Any]) -> dict[str, Any]:
    """As it will be read back. JSON has no infinity, so an open end of an interval is text."""
    return json.loads(json.dumps(data), parse_constant=str)  # type: ignore[no-any-return]


def _checksum(data: dict[str, Any]) -> str:
    # Through floats, since a tool that tidies JSON may write 1.0 as 1.
    return hashlib.sha256(
        json.dumps(json.loads(json.dumps(data), parse_int=float), sort_keys=True).encode()
    ).hexdigest()
