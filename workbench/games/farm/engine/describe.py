"""A farm as plain data and as words: snapshots, names, numbers and events."""

from typing import Any

from workbench.games.farm.constants import SEASONS
from workbench.games.farm.engine import layouts
from workbench.games.farm.engine.state import CLICKS
from workbench.games.farm.spec import TRACKS, Crop, FarmSpec
from workbench.kit import Event, Reader, Record, reader
from workbench.tools.common.phrases import counted

LANGUAGES = {"English": "en", "中文": "zh"}
_SEASONS_ZH = ("春季", "夏季", "秋季", "冬季")


def is_over(spec: FarmSpec, state: Record) -> bool:
    return bool(state["time"] >= 3600 * spec.economy.hours)


def snapshot(spec: FarmSpec, state: Record) -> dict[str, Any]:
    cells = layouts.opened(state["cells"], state["plots"])
    return {
        "season": SEASONS[state["season"]],
        "plots": int(state["plots"]),
        "layout": layouts.layout_of(spec, cells),
        "set_aside": layouts.layout_of(spec, state["cells"] - cells),
        "locked": [layouts.place_of(plot) for plot in state["locked"].nonzero()[0]],
        "score": float(state["field"]),
        "running": bool(state["running"]),
        "following": bool(state["following"]),
        "over": is_over(spec, state),
        **{name: state[name].item() for name in ("rng", "time", "coins", "ribbons", "prestiges", "last_prestige")},
        "owned": {good.id: owned for good, owned in zip(spec.goods, state["owned"].tolist(), strict=False)},
        "income": dict(zip(TRACKS, state["income"].tolist(), strict=False)),
        "click": float(state["click"]),
        "earned": dict(zip(TRACKS, state["earned"].tolist(), strict=True)),
    }


def readers(spec: FarmSpec) -> dict[str, Reader]:
    """The snapshot's numbers that can be read from many states at once, for curves."""
    same = ("plots", "running", "following", "time", "coins", "ribbons", "prestiges", "last_prestige", "click")
    return {
        **{name: reader(name) for name in same},
        "score": reader("field"),
        "over": lambda states: states["time"] >= 3600 * spec.economy.hours,
        **{f"owned.{good.id}": reader("owned", index) for index, good in enumerate(spec.goods)},
        **{f"income.{track}": reader("income", index) for index, track in enumerate(TRACKS[:CLICKS])},
        **{f"earned.{track}": reader("earned", index) for index, track in enumerate(TRACKS)},
    }


def crop_name(crop: Crop, language: str) -> str:
    return (language == "zh" and crop.name_zh) or crop.title


def season_name(season: int, language: str) -> str:
    return _SEASONS_ZH[season] if language == "zh" else SEASONS[season].title()


def short(value: float) -> str:
    """Three figures, as idle games write them: 12.3, 4.56K, 789M, 1.2e15."""
    for power, suffix in enumerate(("", "K", "M", "B", "T")):
        if abs(scaled := value / 1000**power) < 999.5:
            return _figures(scaled) + suffix
    return _figures(value)


def _figures(value: float) -> str:
    digits, _, exponent = f"{value + 0.0:.3g}".replace("inf", "∞").partition("e")
    return f"{digits}e{int(exponent)}" if exponent else digits


def exact(value: float) -> str:
    """Four figures for a spec's number or a factor. Very large and very small ones are written as by `short`."""
    return f"{value + 0.0:.4g}" if 0.001 <= abs(value) < 1000 else short(value)


def points(value: float) -> str:
    return f"{value + 0.0:.2f}" if abs(value) < 1000 else short(value)


def clock(seconds: int) -> str:
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"


_FIXED = {
    "start": "The economy starts. Plant, click and buy, then let time pass.",
    "stop": "Back on the planting board.",
    "over": "The run is over.",
}


def narrate(events: list[Event]) -> str:
    unlocked = ", ".join(event["crop"] for event in events if event["kind"] == "unlock")
    sentences = [_sentence(event) for event in events if event["kind"] != "unlock"]
    if unlocked:
        sentences.append(f"Unlocked {unlocked}.")
    return " ".join(sentences)


def _sentence(event: Event) -> str:
    match event["kind"]:
        case "plant" | "best" as kind:
            what = "Planted the best field" if kind == "best" else f"Changed {counted(event['changed'], 'plot')}"
            return f"{what}: {points(event['before'])} → {points(event['score'])}."
        case "lock":
            return f"{counted(event['locked'], 'plot')} locked."
        case "season":
            return f"It is {event['season']}."
        case "plots":
            return f"{counted(event['plots'], 'plot')} open."
        case "buy":
            return f"Bought {event['good']} for {short(event['spent'])}, and own {event['owned']}."
        case "wait":
            return f"{clock(event['seconds'])} passed, and earned {short(event['earned'])}."
        case "click":
            return f"The click earned {short(event['earned'])}."
        case "prestige":
            return f"Started over. Ribbons: {short(event['ribbons'])}."
    return _FIXED[event["kind"]]
