import numpy as np

import workbench as wb
from workbench import kit
from workbench.game.registry import registered


def assert_near(values, exact):
    """Within 3.5 standard errors."""
    values = np.asarray(values, float)
    assert abs(values.mean() - exact) < 3.5 * values.std() / len(values) ** 0.5, (values.mean(), exact)


def words_on(picture):
    return " ".join(shape.text for shape in picture.shapes if isinstance(shape, kit.Text))


def assert_reopens(spec, folder):
    """From the game's name alone."""
    play = wb.play(spec, 4).finish()
    spec_file, replay = spec.save(folder / "spec.json"), play.save(folder / "replay.json")
    del registered()[spec.game]
    assert wb.load(spec_file).to_data() == spec.to_data()
    del registered()[spec.game]
    assert wb.replay(replay).snapshot() == play.snapshot()
