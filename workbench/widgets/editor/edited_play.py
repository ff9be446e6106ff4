"""A play that knows which of its numbers are the designer's edits."""

from collections.abc import Mapping
from typing import Any, Self

from workbench.game.bot import WantedBot
from workbench.game.play import Play
from workbench.spec.model import Spec


class EditedPlay(Play):
    _opening: tuple[Spec, str] | None = None

    @property
    def unedited(self) -> Spec:
        """The spec before its edits, whether the board or `edit` made them. Reset goes back to it."""
        return self._opening[0] if self._opening else self.spec

    def edit(self, changes: Mapping[str, Any] | None = None, *, bot: WantedBot | None = None) -> Self:
        """Change the spec, and the bot in the menu, as the board would. A board writes this call into its cell."""
        self._open_for_edits()
        with self.as_one_change():
            if changes is not None:
                self.use(self.spec.change(changes))
            if bot is not None:
                self.choose_bot(bot)
        return self

    def _open_for_edits(self) -> tuple[Spec, str]:
        """The spec and the bot that edits are counted from."""
        self._opening = self._opening or (self.spec, self.bot)
        return self._opening
