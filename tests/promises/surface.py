"""Lists what the package offers today: its public names, their arguments, and the commands' flags."""

import dataclasses
import importlib
import inspect
import re
import sys

import workbench.cli

GAMES = ("cards", "farm", "racer", "balloons")
MODULES = ["workbench", "workbench.kit", *(f"workbench.games.{game}" for game in GAMES)]
# What the package's own parts call on each other. A name alone stands for that member of every class.
INTERNAL = {
    *("FORMAT_VERSION", "shows_table", "heading", "Target.miss", "Number.bounds"),
    *("ShownPlay.game", "ShownPlay.line_up", "ShownPlay.state_before", "ShownPlay.watch", "ShownPlay.as_one_change"),
    *("Studio.open_bar", "Studio.plots", "Game.check_bot", "Game.live_board"),
    *(
        "Game.sample_seeds",
        "Game.seeds_warning",
        "Game.replaced_metrics",
        "Game.check_not_over",
        "Game.bot_named",
        "Game.stronger_bot",
        "Game.run_notes",
        "Game.names_of_indexes",
        "Game.outcome_for",
        "Game.sides_for",
        "Game.headline_for",
        "Game.runs_compiled",
        "Game.trace_fields",
        "Game.recorder",
        "Comparison.seeds_to_watch",
    ),
    *("Picture.region_at", "Rect.corner", "Text.baseline", "Records.raise_to", "Records.set_sound"),
    *("ManifestCheck.spec", "ManifestCheck.pools", "ManifestCheck.stale_pages", "ManifestCheck.notes"),
    *("ShownPlay.choose_bot", "Annealing.frame", "Annealing.play"),
    *("Studio.drawn", "Studio.picked", "Studio.plotted", "Studio.run", "Studio.subject", "Annealing.verdict"),
    *("runs_of", "move_names", "seat_to_move", "legal_moves", "Rng.key", "Rng.drawn", "Rng.opened", "Rng.lent"),
    *("Rng.streams", "Rng.become", "Rng.copy"),
    *("picture_for", "story_for", "ShownPlay.viewer", "ShownPlay.is_at_start", "ShownPlay.story"),
    *("Planting.cells", "Planting.locked", "Annealing.cells", "Annealing.locked"),
}
# Their members are those of Spec and of ShownPlay.
SAME_AS_ANOTHER = ("Play", "FarmSpec", "RacerSpec")


def arguments(function):
    found = inspect.signature(function)
    named = [each for each in found.parameters.values() if each.name not in ("self", "cls")]
    bare = [each.replace(annotation=each.empty) for each in named]
    return str(found.replace(parameters=bare, return_annotation=found.empty))


def members(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("workbench.")]
    names = {name for base in ours for name in vars(base)} | {n for base in ours for n in inspect.get_annotations(base)}
    for base in ours:
        if "__init__" in vars(base) and not dataclasses.is_dataclass(base):
            names |= set(re.findall(r"self\.([a-z]\w*)(?=[\w., ]*(?::[^=\n]+)? = )", inspect.getsource(base.__init__)))
    for name in sorted(names):
        if not name.startswith(("_", "model_")) and not {name, *(f"{b.__name__}.{name}" for b in ours)} & INTERNAL:
            member = getattr(kind, name, None)
            yield name + (arguments(member) if inspect.isfunction(member) or inspect.ismethod(member) else "")


def returned(function):
    kind = inspect.signature(function).return_annotation
    home = sys.modules[function.__module__]
    return [getattr(home, name, None) for name in kind.split(" | ")] if isinstance(kind, str) else [kind]


def surface():
    classes = {}
    for module in map(importlib.import_module, MODULES):
        for name in sorted(module.__all__):
            value = getattr(module, name)
            value = getattr(value, "py_func", value)
            is_called = inspect.isfunction(value) or dataclasses.is_dataclass(value)
            yield f"{module.__name__}.{name}" + (arguments(value) if is_called else "")
            for kind in returned(value) if inspect.isfunction(value) else [value]:
                if inspect.isclass(kind) and kind.__module__.startswith("workbench."):
                    classes.setdefault(kind)
    for kind in (kind for kind in classes if kind.__name__ not in SAME_AS_ANOTHER):
        yield from (f"{kind.__name__}.{member}" for member in members(kind))
    for name, command in workbench.cli._parser()._subparsers._group_actions[0].choices.items():
        yield from (f"workbench {name} {flag}" for a in command._actions[1:] for flag in a.option_strings or [a.dest])
