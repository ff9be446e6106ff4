"""The shipped games. Each is a package here, found by its name: there is no list to edit."""

import pkgutil
from collections.abc import Mapping
from importlib import import_module
from typing import Any, cast

from workbench.base.errors import SpecError, unknown
from workbench.game.external import ADAPTERS, HOW_TO_CONNECT, NAME_PREFIX
from workbench.game.registry import registered
from workbench.kit import Spec

HOW_TO_LOAD = 'For a game of your own, first run its cell or wb.load_game("FILE.py"), or give --game FILE.py'

_OTHER_FILES = {
    "answers_version": ("a port's answers", "Give it to `workbench check`"),
    "case_version": ("a case", "Open it with wb.replay, or give it to `workbench check`"),
    "check_report_version": ("a check's report", "Give `workbench check` the manifest that it names"),
    "replay_version": ("a replay", "Open it with wb.replay"),
    "track_version": ("a track", "Open it with racer.with_track"),
}


def is_manifest(data: Mapping[str, Any]) -> bool:
    """A manifest need not state its version, and a game of one's own may have a field called `frozen`."""
    return "frozen" in data and "game" not in data


def read_spec(data: Mapping[str, Any], source: str) -> Spec:
    """Validate a spec of any game. Without a `game` key, it is of the game whose keys fit best."""
    for key, (kind, advice) in _OTHER_FILES.items():
        if key in data:
            raise SpecError(f"{source}: is {kind}, not a spec. {advice}")
    if is_manifest(data):
        raise SpecError(f"{source}: is a manifest, not a spec. Give it to `workbench check`")
    name = data.get("game")
    if isinstance(name, str) and name not in registered():
        _load_adapted(name, source)
    known = dict.fromkeys([*(module.name for module in pkgutil.iter_modules(__path__)), *registered()])
    if name is not None and not (isinstance(name, str) and name in known):
        if str(name).startswith(NAME_PREFIX):
            raise SpecError(f"{source}: game: {name!r} is not connected. {HOW_TO_CONNECT}")
        raise SpecError(f"{source}: game: {unknown('game', name, known)}. {HOW_TO_LOAD}")
    for candidate in known if name is None else [name]:
        if candidate not in registered():
            import_module(f"{__name__}.{candidate}")
    if name is None:
        own_keys = data.keys() - Spec.model_fields.keys()
        fit = {name: len(own_keys & game.spec_type.model_fields.keys()) for name, game in registered().items()}
        name = max(fit, key=fit.__getitem__)
        if not fit[name]:
            raise SpecError(f"{source}: game: is missing, and the other keys fit no game. Allowed: {', '.join(known)}")
    return cast(Spec, registered()[name].spec_type.from_data(data, source))


def _load_adapted(name: str, source: str) -> None:
    for prefix, module in ADAPTERS.items():
        if name.startswith(prefix):
            try:
                import_module(module).game_named(name.removeprefix(prefix))
            except SpecError as error:
                raise SpecError(f"{source}: game: {error}") from None
