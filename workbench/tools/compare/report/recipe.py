"""All that is needed to make a comparison again. The page carries it, and the command is derived from it."""

import json
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from workbench.base.errors import SpecError
from workbench.base.json_files import check_version, read_json
from workbench.base.paths import PathLike, read_bytes, shipped
from workbench.game.loading.game_file import file_of
from workbench.spec.loaded_files import noted_revision
from workbench.spec.migrations import current_metric
from workbench.spec.model import Spec
from workbench.spec.seeds import Scattered, Seeds
from workbench.tools.common.measures import measures_of
from workbench.tools.compare.paired_runs import PairedRuns, Side
from workbench.tools.curves.blocks import Followed

REPORT_VERSION = 2
"""Version 2 may give `seeds` as a count, and has an own game's `rules`, `new_rules`, a `stat` and an `effort`."""
_KINDS = {"old": dict, "new": dict, "bots": list, "seeds": list | dict | int, "metrics": list, "margins": dict}
_EMBEDDED = re.compile(r'<script type="application/json" id="recipe">(.*?)</script>', re.DOTALL)
# What every shell takes as it is, or inside double quotes.
_BARE, _QUOTABLE = re.compile(r"\w[\w./=:+-]*|--[\w-]+"), re.compile(r"\w[\w./=:+, ()-]*")
_MOST_SETS, _MOST_SEEDS_LISTED = 8, 20


def recipe(runs: PairedRuns, curves: Followed | None) -> dict[str, Any]:
    return {
        "report_version": REPORT_VERSION,
        "old": runs.sides[0].spec.to_data(),
        "new": runs.sides[1].spec.to_data(),
        "bots": [side.bot for side in runs.sides],
        **({"second_opinion": True} if runs.wants_second_opinion else {}),
        "seeds": _recorded_seeds(runs.seeds),
        "rules": runs.sources[0].rules,
        **({"new_rules": runs.sources[1].rules} if runs.rules_differ else {}),
        "metrics": list(runs.measures),
        **({"stat": runs.stat} if runs.stat != "mean" else {}),
        **({"effort": runs.players.effort} if runs.players.effort != 1 else {}),
        "margins": {name: float(margin) for name, margin in runs.margins.items()},
        **({"curves": list(curves.fields), "by": curves.by} if curves else {}),
    }


def _recorded_seeds(seeds: Seeds) -> int | dict[str, int] | list[int]:
    if _is_count(seeds):
        return len(seeds)
    if isinstance(seeds, range):
        return {"start": seeds.start, "stop": seeds.stop, "step": seeds.step}
    return list(map(int, seeds))


def _is_count(seeds: Seeds) -> bool:
    return isinstance(seeds, Scattered) and seeds.places == range(1, len(seeds) + 1)


def read_recipe(path: PathLike) -> dict[str, Any]:
    """The recipe in a report's page, with its seeds as a count, a range or a list."""
    content = read_bytes(path)
    try:
        found = _EMBEDDED.search(content.decode(json.detect_encoding(content), errors="replace"))
        data = json.loads(found[1]) if found else None
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise SpecError(f"{path}: is not a whole page that `workbench compare --report` wrote")
    check_version(f"{path}: report_version", data.get("report_version"), REPORT_VERSION)
    try:
        for key, kind in _KINDS.items():
            if not isinstance(data[key], kind):
                raise TypeError
        key = "bots"
        if len(data[key]) != 2:
            raise ValueError
        key = "metrics"
        if not all(isinstance(name, str) for name in data[key]):
            raise TypeError
        key = "stat"
        if not isinstance(data.setdefault(key, "mean"), str):
            raise TypeError
        key = "effort"
        if type(data.setdefault(key, 1)) not in (int, float):
            raise TypeError
        key = "curves"
        if not (isinstance(data.setdefault(key, []), list) and isinstance(data.setdefault("by", None), str | None)):
            raise TypeError
        key = "seeds"
        if isinstance(seeds := data[key], dict):
            data[key] = range(seeds["start"], seeds["stop"], seeds["step"])
    except (KeyError, TypeError, ValueError):
        raise SpecError(f"{path}: the page's record of its {key} is damaged. Make the report again") from None
    game = data["old"].get("game")
    data["metrics"] = list(dict.fromkeys(current_metric(game, name) for name in data["metrics"]))
    data["margins"] = {current_metric(game, name): margin for name, margin in data["margins"].items()}
    return data


def command(runs: PairedRuns, page: Path, sources: Iterable[str], curves: Followed | None = None) -> tuple[str, bool]:
    """The command, and whether it needs the page. It names specs and changes where a short line can."""
    start, name, end = ["workbench", "compare"], _near(page) or page.name, _game_options(runs)
    options = [word for field in curves.fields for word in ("--curve", field)] if curves else []
    options += ["--by", curves.by] if curves and curves.by else []
    if arguments := _spelled_out(runs, [_near(Path(s)) if Path(s).is_file() else s for s in sources]):
        words = [*start, *arguments, *options, *end, "--report", name]
        if all(_BARE.fullmatch(word) or _QUOTABLE.fullmatch(word) for word in words):
            return " ".join(map(quoted, words)), False
    name = f"./{name}" if name.startswith("-") else name
    again = Path(name).with_stem(f"{page.stem}-again").as_posix()
    return " ".join(map(quoted, [*start, name, *end, "--report", f"./{again}" if again[0] == "-" else again])), True


def quoted(word: str) -> str:
    return word if _BARE.fullmatch(word) else f'"{word}"' if _QUOTABLE.fullmatch(word) else shlex.quote(word)


def _near(path: Path) -> str:
    """A path from the current folder, or "" for one outside it, which would mean nothing on another machine."""
    whole, here = path.resolve(), Path.cwd().resolve()
    return whole.relative_to(here).as_posix() if whole.is_relative_to(here) else ""


def _game_options(runs: PairedRuns) -> list[str]:
    old, new = map(game_file, runs.sides)
    if not runs.rules_differ:
        return ["--game", new] if new else []
    if commit := noted_revision(runs.sides[0].spec)[1]:
        return ["--game", new, "--base", commit[:12]]
    return ["--game", f"{old.removesuffix('.py')}-before.py" if old == new else old, "--new-game", new]


def game_file(side: Side) -> str:
    """Empty for a game that its name loads. One that was typed into a cell has to be saved as a file first."""
    if side.game.is_shipped or side.game.is_adapted:
        return ""
    file = file_of(side.game)
    return _near(file) or file.name if file else f"{side.spec.game}.py"


def _spelled_out(runs: PairedRuns, sources: Sequence[str]) -> list[str] | None:
    (old, new), seeds = runs.sides, seeds_option(runs.seeds)
    known = _named_specs(old.spec, filter(None, sources))
    first, second = (next((n for n, s in known.items() if _alike(s, side.spec)), None) for side in runs.sides)
    is_usual = not (runs.rules_differ or runs.margins) and list(runs.measures) == list(measures_of(old.spec))
    if not (first and seeds and is_usual):
        return None
    sets = _as_sets(old.spec, new.spec)
    if second and (second != first or old.bot == new.bot):
        sets = [second]
    if sets is None:
        return None
    bot = [] if runs.wants_second_opinion else ["--bot", old.bot]
    new_bot = ["--new-bot", new.bot] if new.bot != old.bot else []
    stat = ["--stat", runs.stat] if runs.stat != "mean" else []
    effort = ["--effort", repr(runs.players.effort).removesuffix(".0")] if runs.players.effort != 1 else []
    return [first, *sets, "--seeds", seeds, *bot, *new_bot, *stat, *effort]


def _named_specs(like: Spec, sources: Iterable[str]) -> Mapping[str, Spec]:
    """The specs of this game that a command could name: the files given, then the shipped ones."""
    files = {source: Path(source) for source in sources if Path(source).is_file()}
    files |= {path.stem: path for path in sorted(shipped("specs").glob("*.json"))}
    known = {}
    for name, path in files.items():
        try:
            known[name] = type(like).from_data(read_json(path))
        except SpecError:
            continue
    return known


def _alike(one: Spec, other: Spec) -> bool:
    return one.hash == other.hash and one.model_dump() == other.model_dump()


def _as_sets(old: Spec, new: Spec) -> list[str] | None:
    values = {path: after for path, (_, after) in old.differences(new).items()}
    if len(values) > _MOST_SETS or not all(isinstance(value, int | float) for value in values.values()):
        return None
    try:
        if not _alike(old.change(values), new):
            return None
    except SpecError:
        return None
    return [word for path, value in values.items() for word in ("--set", f"{path}={json.dumps(value)}")]


def seeds_option(seeds: Seeds) -> str | None:
    if _is_count(seeds):
        return str(len(seeds))
    if len(seeds) == 1 or (isinstance(seeds, range) and seeds.step == 1):
        return f"{seeds[0]}-{seeds[-1]}"
    return ",".join(map(str, seeds)) if len(seeds) <= _MOST_SEEDS_LISTED else None
