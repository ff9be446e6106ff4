"""The specs that `workbench compare` names, each under its own rules: those of --new-game, or of a git revision."""

import argparse
from contextlib import ExitStack, chdir
from pathlib import Path
from typing import Any

from workbench.api import is_spec_name, load, shipped_specs
from workbench.base.errors import SpecError
from workbench.base.json_files import read_json
from workbench.base.revisions import Revision, revision_of
from workbench.game.interface import game_of
from workbench.game.loading.game_file import games_from, run_game_file_aside
from workbench.game.loading.pinned import AnyGame, name_of_game, pinned
from workbench.games import read_spec
from workbench.spec.loaded_files import note_revision
from workbench.spec.model import Spec


class TwoSides:
    """The files of --game have been run. Copies from a revision last as long as `stack`."""

    def __init__(self, options: argparse.Namespace, stack: ExitStack) -> None:
        if options.new_game and not options.game:
            raise SpecError("--new-game: needs the old rules too, as --game OLD.py")
        if options.new_game and options.base is not None:
            raise SpecError("--base and --new-game each name a second version of the rules. Give one of them")
        self._options, self._stack = options, stack
        self._loaded = {name_of_game(game): (game, file) for file in options.game for game in games_from(file)}
        self.are_versions = bool(options.new_game) or options.base is not None

    def named(self) -> tuple[Spec, Spec]:
        options = self._options
        if not (options.old or self._loaded):
            raise SpecError("name a spec, or give --game FILE.py to play that game's defaults")
        old = options.old or list(self._loaded)[-1]
        if options.new_game:
            return self._under_two_files(_data_of(old), _data_of(options.new or old), old, options.new or old)
        first = load(old)
        new = load(options.new) if options.new else first
        return (first if options.base is None else self._at_base(old, first)), new

    def recorded(self, old: dict[str, Any], new: dict[str, Any]) -> tuple[Spec, Spec]:
        """From the data in a report's page."""
        names = [f"{self._options.old}: {side} spec" for side in ("old", "new")]
        if self._options.new_game:
            return self._under_two_files(old, new, *names)
        second = read_spec(new, names[1])
        if self._options.base is None:
            return read_spec(old, names[0]), second
        if second.game not in self._loaded:
            raise SpecError("--base: a report holds both specs, so it can only name the revision of a --game")
        return self._read_at(self._revision(self._loaded[second.game][1]), old, names[0], second), second

    def _under_two_files(self, old: dict[str, Any], new: dict[str, Any], *names: str) -> tuple[Spec, Spec]:
        after = run_game_file_aside(self._options.new_game)
        known = [name for name in (name_of_game(after), old.get("game")) if isinstance(name, str)]
        before, _ = self._loaded[next((name for name in known if name in self._loaded), list(self._loaded)[-1])]
        return (
            pinned(before, old, f"{names[0]}, under the old rules", after.spec_type),
            pinned(after, new, f"{names[1]}, under the new rules", before.spec_type),
        )

    def _at_base(self, source: str, now: Spec) -> Spec:
        if source in self._loaded:
            revision, data = self._revision(self._loaded[source][1]), _data_of(source)
        else:
            file = shipped_specs().get(source, source)
            revision = self._revision(file)
            copy = revision.copy_of(file)
            try:
                data = read_json(copy)
            except SpecError as error:
                raise SpecError(str(error).replace(str(copy), f"{source} at {revision}")) from None
        return self._read_at(revision, data, f"{source} at {revision}", now)

    def _read_at(self, revision: Revision, data: dict[str, Any], source: str, now: Spec) -> Spec:
        if now.game in self._loaded:
            spec = pinned(_game_at(revision, self._loaded[now.game][1]), data, source, game_of(now).spec_type)
        else:
            spec = read_spec(data, source)
        note_revision(spec, str(revision), revision.commit)
        return spec

    def _revision(self, file: str | Path) -> Revision:
        return self._stack.enter_context(revision_of(file, self._options.base))


def _data_of(source: str) -> dict[str, Any]:
    """A game's name gives no numbers, so each version of it plays its own defaults."""
    if source in shipped_specs():
        return read_json(shipped_specs()[source])
    return {"game": source} if is_spec_name(source) else read_json(source)


def _game_at(revision: Revision, file: str) -> AnyGame:
    copy = revision.copy_of_program(file)
    try:
        with chdir(revision.copy_of_folder(Path.cwd())):  # it may open a data file by a relative path
            return run_game_file_aside(copy)
    except SpecError as error:
        raise SpecError(str(error).replace(str(copy), f"{file} at {revision}")) from None
