"""What the tools promise for any game, held against every shipped spec."""

import pickle
import re

import pytest

import workbench as wb
from workbench.api import shipped_specs
from workbench.spec.paths import leaves
from workbench.widgets.bundle import WIDGET_VIEW


@pytest.fixture(scope="module", params=shipped_specs())
def spec(request):
    return wb.load(request.param)


def nudged(spec):
    """A path, and a nearby value for it."""
    parameter = next(p for p in spec.parameters().values() if p.value and not isinstance(p.value, bool))
    return parameter.path, parameter.value + 1 if isinstance(parameter.value, int) else parameter.value * 1.05


def test_a_spec_survives_saving_and_the_trip_to_a_worker(spec, tmp_path):
    saved = wb.load(spec.save(tmp_path / "spec.json"))
    assert (saved.to_data(), saved.hash) == (spec.to_data(), spec.hash)
    assert pickle.loads(pickle.dumps(spec)).hash == spec.hash


def test_every_origin_labels_something(spec):
    paths = [path for path, _ in leaves(spec)]
    patterns = [re.escape(pattern).replace(r"\*", ".*") for pattern in spec.origins]
    assert [pattern for pattern in patterns if not any(re.fullmatch(pattern, path) for path in paths)] == []


@pytest.mark.slow
@pytest.mark.parametrize("game", ["cards", "farm", "racer", "balloons"])
def test_a_shipped_game_passes_the_check_that_any_game_gets(game):
    assert wb.check_game(game, seeds=[5]).problems == ()


@pytest.mark.slow
def test_the_tools_agree_with_simulate(spec):
    seeds, (path, value) = range(1, 7), nudged(spec)
    changed = spec.change({path: value})
    runs = wb.simulate(changed, seeds, workers=1)
    assert runs.equals(wb.simulate(changed, seeds, workers=3))
    means = runs.drop(columns="seed").select_dtypes(["number", "bool"]).mean().dropna().to_dict()
    compared, swept = wb.compare(changed, changed, seeds), wb.sweep(spec, {path: [value]}, seeds)
    assert compared.table["b"][list(means)].to_dict() == pytest.approx(means)
    assert swept.table.iloc[0][list(means)].to_dict() == pytest.approx(means)
    assert compared.plot().png() and swept.plot().png()


@pytest.mark.slow
def test_a_studio_shows_live_and_as_a_picture_and_opens_a_bar(spec):
    studio = wb.studio(spec, range(11, 15))
    assert {WIDGET_VIEW, "image/png", "text/plain"} == studio._repr_mimebundle_()[0].keys()
    studio.open_bar(studio.plots().regions[0].value)
    assert studio.play.seed in range(11, 15) and studio.play.position > 0
