"""Variants of one spec that override only `rules` and `params`: what each is like, and how far apart they lie."""

from collections.abc import Mapping
from itertools import combinations
from math import isqrt
from typing import Any

import pandas as pd

from workbench.draw.palette import BLUE, GREEN, GREY, INK, ORANGE, RED
from workbench.game.interface import game_of, seeds_for
from workbench.games.cards.handoff.proxies import PROXIES, SeedPool
from workbench.games.cards.handoff.strategy_set import STRATEGIES, mean_choices
from workbench.games.cards.spec import CardsSpec, cards_spec
from workbench.kit import Spec, SpecError, brief
from workbench.spec.seeds import WantedSeeds, seed_array
from workbench.tools.common.cautions import Fact
from workbench.tools.common.provenance import Provenance
from workbench.tools.history.recording import logged
from workbench.tools.simulate import simulate
from workbench.tools.study.plots import bars, heat_map, panels
from workbench.tools.study.result import Study
from workbench.widgets.charts import Chart, percent

# Chosen. The contract's 32 seeds are too few to tell neighbouring variants apart.
_SEEDS = 500
_LEAST_SOLVABLE = 900
_LEAST_GAP = 50

_FEATURES = ("Entropy", "Dominance gap", "Emergence", "Flow", "HP margin", "Solvable")


@logged
def compare_variants(spec: Spec, variants: Mapping[str, Mapping[str, Any]], seeds: WantedSeeds = None) -> "Variants":
    """Measure `spec` and each variant, which is a name with its changes to paths under `rules` and `params`."""
    base = cards_spec(spec)
    if not isinstance(variants, Mapping) or not variants:
        example = '{"sprint": {"params.turnLimit": 3}}'
        raise SpecError(f"variants: must be names with their changes, such as {example}, not {brief(variants)}")
    specs = {base.id: base} | {name: _variant(base, name, changes) for name, changes in variants.items()}
    checked = seeds_for(base, _SEEDS if seeds is None else seeds)
    return Variants({name: SeedPool(variant, checked) for name, variant in specs.items()})


def _variant(base: CardsSpec, name: str, changes: Mapping[str, Any]) -> CardsSpec:
    if name == base.id:
        raise SpecError(f"variant {name!r}: that is the name of the spec itself. Give it another")
    variant = base.change({"id": name}).change(changes)
    for path in changes:
        if path.partition(".")[0] not in ("rules", "params"):
            raise SpecError(f"variant {name!r}: {path}: a variant may override only rules and params")
    return variant


def _solvable_permille(pool: SeedPool) -> int:
    """A seed that some strategy has won is known to be solvable, so only the other seeds are searched."""
    unproven = seed_array(pool.seeds)[~pool.fixed_scores.any(axis=0) & (pool.lookahead_scores == 0)]
    lost = int((~simulate(pool.spec, unproven, "optimal")["won"]).sum()) if len(unproven) else 0
    return 1000 * (len(pool.seeds) - lost) // len(pool.seeds)


def _row(pool: SeedPool, base: SeedPool) -> dict[str, Any]:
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


class Variants(Study):
    """`table` and `features` have a row for the spec and one for each variant. `specs` holds them by name.

    `distances` is the root mean square difference of each pair's features, in permille.
    """

    def __init__(self, pools: Mapping[str, SeedPool]) -> None:
        names, base = pd.Index(list(pools), name="variant"), next(iter(pools.values()))
        table = pd.DataFrame([_row(pool, base) for pool in pools.values()], names)
        sources = [
            Provenance.of(pool.spec, game_of(pool.spec).default_bot(pool.spec), pool.seeds) for pool in pools.values()
        ]
        notes: list[str] = [Fact("Solvable is an upper bound for a player: the search sees the bag.")]
        if cut_short := [name for name, pool in pools.items() if pool.margin_and_caution[1]]:
            notes.append(f"The script runs out in {', '.join(cut_short)}: hpMarginPermille counts unfinished fights.")
        passed = names[1:][table["passed"][1:]]
        listed = f": {', '.join(passed)}" if len(passed) else ""
        finding = f"{len(passed)} of {len(names) - 1} variants pass the gate{listed}."
        formats = {"choices": ".2f", "strategies": "", "strongest": "", "dominanceGap": ""}
        super().__init__(finding, table, formats, self._plot_features, sources, notes)
        self.specs = {name: pool.spec for name, pool in pools.items()}
        self.features = table[["strategyEntropy", "dominanceGap", "emergencePermille"]].assign(
            flowPermille=[pool.flow_permille for pool in pools.values()],
            hpMarginPermille=table["hpMarginPermille"],
            solvablePermille=table["solvablePermille"],
        )
        vectors = self.features.to_numpy().tolist()
        self.distances = pd.DataFrame([[_distance(a, b) for b in vectors] for a in vectors], names, list(pools))
        self._credits = pd.DataFrame([pool.credits for pool in pools.values()], names)

    def _readable(self) -> pd.DataFrame:
        table = self.table.reset_index()
        return (
            super()
            ._readable()
            .assign(
                solvable=(table["solvablePermille"] / 1000).map("{:.1%}".format),
                composite=table["playabilityComposite"],
                gate=("fail: " + table["faults"]).mask(table["passed"], "pass"),
            )
        )

    def _sources(self) -> list[str]:
        specs = ", ".join(f"{source.spec} {source.spec_hash}" for source in self.provenance)
        return [f"{specs}; the panel, lookahead and optimal bots; seeds {self.provenance[0].seeds}"]

    def _plot_features(self) -> Chart:
        figure, subplots = panels(
            *(name.removesuffix(" gap") for name in _FEATURES), height=1.1 + 0.3 * len(self.table), sharey=True
        )
        colours = [BLUE if passed else GREY for passed in self.table["passed"]]
        for axes, name in zip(subplots, self.features, strict=True):
            axes.bar_label(bars(axes, self.features[[name]], [colours], across=True)[0], padding=2, size=8.5)
            axes.set(xlim=(0, 1500), xticks=[])
        figure.supxlabel("Permille, from 0 to 1000. Blue passes the gate, and grey fails it.", fontsize=9, color=INK)
        rows = "; ".join(f"{name} {', '.join(map(str, row))}" for name, row in self.features.iterrows())
        figure.caption = f"{', '.join(_FEATURES)}, in permille: {rows}."
        return figure

    def plot_strategies(self) -> Chart:
        """The share of seeds on which each of the fixed strategies is best."""
        shares = self._credits[list(STRATEGIES)].div(self._credits.sum(axis=1), axis=0)
        heading = "Share of seeds on which each strategy is best; a tie goes to the stronger"
        figure, (axes,) = panels(heading, height=1.2 + 0.3 * len(shares))
        for drawn in bars(axes, shares, (ORANGE, RED, BLUE, GREEN, GREY), stacked=True, across=True):
            labels = [f"{share:.0%}" if share >= 0.05 else "" for share in shares[drawn.get_label()]]
            axes.bar_label(drawn, labels, label_type="center", color="white", size=8.5)
        axes.set_xlim(0, 1)
        percent(axes.xaxis)
        figure.legend(loc="outside lower center", ncols=len(STRATEGIES), frameon=False, fontsize=9)
        leaders = (f"{name}: {row.idxmax()} {row.max():.1%}" for name, row in shares.iterrows())
        figure.caption = f"The strongest strategy, and its share of the seeds. {'; '.join(leaders)}."
        return figure

    def plot_distances(self) -> Chart:
        matrix = self.distances
        figure, (axes,) = panels("Distance between feature vectors, in permille", height=1.2 + 0.4 * len(matrix))
        heat_map(axes, matrix, "d", matrix.max(axis=None) or 1)
        pairs = sorted((matrix.loc[a, b], f"{a} and {b}") for a, b in combinations(matrix, 2))
        figure.caption = f"Nearest: {pairs[0][1]}, {pairs[0][0]}. Farthest: {pairs[-1][1]}, {pairs[-1][0]}."
        return figure
