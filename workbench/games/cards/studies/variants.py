"""Variants of one spec that override only `rules` and `params`: what each is like, and how far apart they lie."""

from collections.abc import Mapping
from math import isqrt
from typing import Any

import pandas as pd

from workbench.game.interface import game_of, seeds_for
from workbench.games.cards.handoff.proxies import PROXIES, Pool
from workbench.games.cards.handoff.strategy_set import mean_choices
from workbench.games.cards.spec import CardsSpec, cards_spec
from workbench.games.cards.studies import variant_plots
from workbench.kit import Spec, SpecError, brief
from workbench.spec.seeds import WantedSeeds, seed_array
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.result import Result
from workbench.tools.simulate import simulate
from workbench.widgets.charts import Chart

# Chosen. The contract's 32 seeds are too few to tell neighbouring variants apart.
_SEEDS = 500
_LEAST_SOLVABLE = 900
_LEAST_GAP = 50


def compare_variants(spec: Spec, variants: Mapping[str, Mapping[str, Any]], seeds: WantedSeeds = None) -> "Variants":
    """Measure `spec` and each variant, which is a name with its changes to paths under `rules` and `params`."""
    base = cards_spec(spec)
    if not isinstance(variants, Mapping) or not variants:
        example = '{"sprint": {"params.turnLimit": 3}}'
        raise SpecError(f"variants: must be names with their changes, such as {example}, not {brief(variants)}")
    specs = {base.id: base} | {name: _variant(base, name, changes) for name, changes in variants.items()}
    checked = seeds_for(base, _SEEDS if seeds is None else seeds)
    return Variants({name: Pool(variant, checked) for name, variant in specs.items()})


def _variant(base: CardsSpec, name: str, changes: Mapping[str, Any]) -> CardsSpec:
    if name == base.id:
        raise SpecError(f"variant {name!r}: that is the name of the spec itself. Give it another")
    variant = base.change({"id": name}).change(changes)
    for path in changes:
        if path.partition(".")[0] not in ("rules", "params"):
            raise SpecError(f"variant {name!r}: {path}: a variant may override only rules and params")
    return variant


def _solvable_permille(pool: Pool) -> int:
    """A seed that some strategy has won is known to be solvable, so only the other seeds are searched."""
    unproven = seed_array(pool.seeds)[~pool.fixed_scores.any(axis=0) & (pool.lookahead_scores == 0)]
    lost = int((~simulate(pool.spec, unproven, "optimal")["won"]).sum()) if len(unproven) else 0
    return 1000 * (len(pool.seeds) - lost) // len(pool.seeds)


def _row(pool: Pool, base: Pool) -> dict[str, Any]:
    solvable, band, enemy_hp = _solvable_permille(pool), pool.flow_band, pool.spec.params.enemyHp
    _, tolerance = PROXIES["playabilityComposite"]
    faults = {
        "unsolvable": solvable < _LEAST_SOLVABLE,
        "dominated": pool.dominanceGap < _LEAST_GAP,
        "trivial": enemy_hp < band.start,
        "hopeless": enemy_hp >= band.stop,
        "duller": pool.playabilityComposite < base.playabilityComposite - tolerance,
    }
    return {
        "choices": mean_choices(pool.spec, seed_array(pool.seeds)),
        "strategies": sum(count > 0 for count in pool.credits.values()),
        "strongest": next(iter(pool.credits)),
        **pool.metrics(),
        "solvablePermille": solvable,
        "passed": not any(faults.values()),
        "faults": ", ".join(name for name, found in faults.items() if found),
    }


def _distance(ours: list[int], theirs: list[int]) -> int:
    return isqrt(sum((a - b) ** 2 for a, b in zip(ours, theirs, strict=True)) // len(ours))


class Variants(Result):
    """`table` and `features` have a row for the spec and one for each variant. `specs` holds them by name.

    `distances` is the root mean square difference of each pair's features, in permille.
    """

    def __init__(self, pools: Mapping[str, Pool]) -> None:
        names, base = pd.Index(list(pools), name="variant"), next(iter(pools.values()))
        table = pd.DataFrame([_row(pool, base) for pool in pools.values()], names)
        sources = [
            Provenance.of(pool.spec, game_of(pool.spec).default_bot(pool.spec), pool.seeds) for pool in pools.values()
        ]
        notes = ["Solvable is an upper bound for a player: the search sees the bag."]
        if cut_short := [name for name, pool in pools.items() if pool.margin_and_caution[1]]:
            notes.append(f"The script runs out in {', '.join(cut_short)}: hpMarginPermille counts unfinished fights.")
        super().__init__(table, sources, notes)
        self.specs = {name: pool.spec for name, pool in pools.items()}
        self.features = table[["strategyEntropy", "dominanceGap", "emergencePermille"]].assign(
            flowPermille=[pool.flow_permille for pool in pools.values()],
            hpMarginPermille=table["hpMarginPermille"],
            solvablePermille=table["solvablePermille"],
        )
        vectors = self.features.to_numpy().tolist()
        self.distances = pd.DataFrame([[_distance(a, b) for b in vectors] for a in vectors], names, list(pools))
        self._credits = pd.DataFrame([pool.credits for pool in pools.values()], names)

    @property
    def finding(self) -> str:
        variants = self.table.iloc[1:]
        passed = variants.index[variants["passed"]]
        names = f": {', '.join(passed)}" if len(passed) else ""
        return f"{len(passed)} of {len(variants)} variants pass the gate{names}."

    def plot_strategies(self) -> Chart:
        """The share of seeds on which each of the fixed strategies is best."""
        return variant_plots.strategies(self._credits)

    def plot_distances(self) -> Chart:
        return variant_plots.distances(self.distances)

    def _chart(self) -> Chart:
        return variant_plots.features(self.features, self.table["passed"])

    def _sources(self) -> list[str]:
        specs = ", ".join(f"{source.spec} {source.spec_hash}" for source in self.provenance)
        return [f"{specs}; the panel, lookahead and optimal bots; seeds {self.provenance[0].seeds}"]

    def _readable(self) -> pd.DataFrame:
        table = self.table
        shown = {
            "choices": table["choices"].map("{:.2f}".format),
            "strategies": table["strategies"],
            "strongest": table["strongest"],
            "dominanceGap": table["dominanceGap"],
            "solvable": (table["solvablePermille"] / 1000).map("{:.1%}".format),
            "composite": table["playabilityComposite"],
            "gate": ("fail: " + table["faults"]).mask(table["passed"], "pass"),
        }
        return pd.DataFrame(shown).reset_index()
