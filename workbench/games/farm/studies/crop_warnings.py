"""Warnings about a crop table. None of them stops it from being used."""

from collections.abc import Iterator

from workbench.games.farm.engine.state import pack
from workbench.games.farm.spec import FarmSpec
from workbench.tools.common.phrases import counted

FEWEST_PARTNERS, MOST_PARTNERS = 2, 5  # given

Finding = tuple[str, str, str]
"""A crop's id, a kind and a sentence."""


def structural_warnings(spec: FarmSpec) -> Iterator[Finding]:
    """The warnings that can be found without solving for any best field."""
    for number, crop in enumerate(spec.crops, start=1):
        partners = len(spec.partners(crop.id))
        if not FEWEST_PARTNERS <= partners <= MOST_PARTNERS:
            asked = f"the design asks for {FEWEST_PARTNERS} to {MOST_PARTNERS}"
            yield crop.id, "partners", f"{crop.id} has {counted(partners, 'partner')}; {asked}."
        if not pack(spec)["living"][:, number].any():
            yield crop.id, "dormant", f"{crop.id} is dormant all year."
        if not crop.is_functional and (crop.cap or crop.field_bonus or crop.animal_bonus):
            yield crop.id, "multiplier", f"{crop.id} needs both a bonus and a cap to add to a multiplier."
