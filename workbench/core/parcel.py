"""A game, a spec, a bot and some work on their way to a cluster's workers."""

import pickle
import secrets
from typing import Any
from weakref import WeakValueDictionary

from workbench.core.errors import SpecError
from workbench.core.fingerprint import running_fingerprint
from workbench.core.game import Game
from workbench.core.spec.model import Spec

_made_here: "WeakValueDictionary[str, Parcel]" = WeakValueDictionary()
_confirmed: set[str] = set()


class Parcel:
    """Sealed, because a local cluster's scheduler unpickles its tasks inside the notebook's own process.

    That would replace the methods of a cell's classes by copies, which never see a later change to a global.
    """

    def __init__(self, game: Game[Any, Any], spec: Spec, bot: str, work: Any) -> None:
        import cloudpickle  # type: ignore[import-untyped]

        self._id, self._rules = secrets.token_hex(8), running_fingerprint(game)
        # The game goes first: opening it runs its file, where the others may be defined.
        self._originals = game, spec, bot, work
        self._sealed = cloudpickle.dumps(self._originals)
        _made_here[self._id] = self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_originals"}

    def open(self) -> tuple[Game[Any, Any], Spec, str, Any]:
        """A worker imports a cell's modules and reads a game's data files for itself, so its rules may differ."""
        if original := _made_here.get(self._id):
            return original._originals
        game, spec, bot, work = pickle.loads(self._sealed)
        if self._rules not in _confirmed and running_fingerprint(game) != self._rules:
            raise SpecError(
                f"workers: the cluster has other rules for {spec.game} than this process, from another version of a "
                "module or a data file. Load the game again, and call client.restart()"
            )
        _confirmed.add(self._rules)
        return game, spec, bot, work
