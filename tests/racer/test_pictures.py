import io
import math

import numpy as np
import pytest
from matplotlib.image import imread

import workbench as wb
from tests.racer.circuits import SHIPPED, figure_eight, put, racing_on, winding
from workbench.games import racer
from workbench.games.racer.engine.course import beside, course_of
from workbench.games.racer.view import hud, poses
from workbench.games.racer.view.terrain import Land


def pixels(png):
    return imread(io.BytesIO(png))[::2, ::2, :3]


def texts(shapes):
    return [shape.text for shape in shapes if hasattr(shape, "text")]


@pytest.mark.slow
def test_the_still_shows_the_scene_the_hud_and_the_map():
    play = wb.play(SHIPPED)
    play.act({"vehicle": "monster"})
    racer.scrub(play.finish(), 10)
    assert {"LAP 1/3", "0:10.00", "BEST LAP", "+", "−", "Meltwater Pass", "falls"} <= set(texts(play.picture().shapes))
    red, green, blue = pixels(play.png())[240:330, 325:380].transpose(2, 0, 1)
    assert ((red > 0.45) & (green < 0.25) & (blue < 0.25)).sum() > 100  # the truck, low in the middle


@pytest.mark.slow
def test_the_waterfall_and_the_bridge_are_in_view_of_the_road():
    red, green, blue = pixels(racer.approach(SHIPPED, "falls").png())[110:].transpose(2, 0, 1)
    assert (blue > red + 0.3).mean() > 0.1 and ((red > green + 0.1) & (green > blue + 0.1)).mean() > 0.03


def test_the_battery_goes_from_red_through_yellow_to_green_and_glows_when_full():
    red, yellow, green = (list(bytes.fromhex(hud.charge_colour(charge)[1:])) for charge in (0, 0.5, 1))
    assert red[0] > 3 * red[1] and min(yellow[:2]) > 3 * yellow[2] and green[1] > 3 * green[0]
    assert "99%" in texts(hud.battery(0.999, False, 0)) and "BOOST" in texts(hud.battery(1, False, 0))
    assert hud.battery(1, False, 0) != hud.battery(1, False, 8)


def test_the_camera_looks_down_at_50_degrees_ahead_of_the_car_and_pulls_back_in_a_boost():
    play = wb.play(SHIPPED.change({"race.countdown": 0}))
    put(play, 0, 50, speed=25, charge=1)
    calm = poses.race(play.spec, play.state, 0)
    play.act({"ticks": 50, "throttle": 1, "boost": True})
    boosted = poses.race(play.spec, play.state, 0)
    assert math.degrees(math.asin(calm["camera"][2, 2])) == pytest.approx(50)
    (x, _, height), car = calm["camera"][:3, 3], calm["car 0"][:3, 3]
    assert x < car[0] < x + height / math.tan(math.radians(50)) - 5
    assert boosted["camera"][2, 3] > height + 2 and "flame 0" in boosted and "flame 0" not in calm


@pytest.mark.parametrize("points", [None, figure_eight(), winding(6, 3000, 5, crossing=True)], ids=range(3))
def test_the_ground_never_covers_the_road(points):
    track = (racing_on(points) if points else SHIPPED).track
    course = course_of(track)
    for side in (-1, 0, 1):
        ground = Land(track, course).height(beside(course.nodes, side * course.nodes["half"]))
        assert np.all(ground < course.nodes["z"])
