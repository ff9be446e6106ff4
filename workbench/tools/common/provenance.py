"""What a result was made from, so that anyone can make it again."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from workbench.base.errors import SpecError
from workbench.game.bot import code_of_given
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.interface import game_of
from workbench.run import why_one_core
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds, describe_seeds
from workbench.tools.history.recording import keep


def check_rules(spec: Spec, rules: str, result: str) -> None:
    """Refuse to play a result's runs again under rules that have been edited since. `rules` is their fingerprint."""
    if rules_fingerprint(game_of(spec)) != rules:
        raise SpecError(f"the game's rules have changed since this {result} was made. Run it again first")


@dataclass(frozen=True)
class Provenance:
    game: str
    spec: str
    spec_hash: str
    bot: str
    seeds: str
    caveat: str
    """Not empty when the bot sees hidden information."""
    rules: str = ""
    """The fingerprint of an own game's rules. A shipped game has none."""
    notes: tuple[str, ...] = ()
    """What to know before trusting these runs. Every result that is made from them shows it."""
    bot_code: str = ""
    """The fingerprint of a bot that was given as a function."""

    @classmethod
    def of(cls, spec: Spec, bot: str | None, seeds: Seeds | str, notes: Iterable[str] = ()) -> Self:
        """`bot` is None for a figure that is computed, not played."""
        game = game_of(spec)
        keep(spec)
        caveat = game.bot_named(bot).caveat if bot else ""
        described, warning = (
            (seeds, "") if isinstance(seeds, str) else (describe_seeds(seeds), game.seeds_warning(spec, seeds))
        )
        of_bot = [why_one_core(game, bot), *game.run_notes(spec, bot)] if bot else []
        notes = tuple(filter(None, [*notes, warning, *of_bot]))
        rules, code = rules_fingerprint(game), code_of_given(bot or "")
        return cls(spec.game, spec.id, spec.hash, str(bot or ""), described, caveat, rules, notes, code)

    @classmethod
    def from_attrs(cls, attrs: Mapping[Any, Any]) -> Self:
        """That of a table of runs."""
        return cls(**{name: value for name, value in attrs.items() if name != "compiled"})

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        rules = f", rules {self.rules}" if self.rules else ""
        caveat = f" ({self.caveat})" if self.caveat else ""
        seeds = f"seeds {self.seeds}" if self.seeds[:1].isdigit() else self.seeds
        code = f" {self.bot_code}" if self.bot_code else ""
        played = f", bot {self.bot}{code}{caveat}, {seeds}" if self.bot else ", computed"
        return f"{self.spec} {self.spec_hash}{rules}{played}"
