"""What a result was made from, so that anyone can make it again."""

from dataclasses import asdict, dataclass
from typing import Self

from workbench.core.game import game_of
from workbench.core.seeds import Seeds, describe_seeds
from workbench.core.spec import Spec


@dataclass(frozen=True)
class Provenance:
    game: str
    spec: str
    spec_hash: str
    bot: str
    seeds: str
    caveat: str
    """Not empty when the bot sees hidden information."""

    @classmethod
    def of(cls, spec: Spec, bot: str | None, seeds: Seeds | str) -> Self:
        """`bot` is None for a figure that is computed, not played."""
        caveat = game_of(spec).bots[bot].caveat if bot else ""
        described = seeds if isinstance(seeds, str) else describe_seeds(seeds)
        return cls(spec.game, spec.id, spec.hash, bot or "", described, caveat)

    def as_dict(self) -> dict[str, str]:
        return asdict(self)

    def __str__(self) -> str:
        caveat = f" ({self.caveat})" if self.caveat else ""
        seeds = f"seeds {self.seeds}" if self.seeds[:1].isdigit() else self.seeds
        played = f", bot {self.bot}{caveat}, {seeds}" if self.bot else ", computed"
        return f"{self.spec} {self.spec_hash}{played}"
