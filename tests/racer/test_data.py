"""Tracks and vehicles as data, and the errors for bad ones."""

import json

import numpy as np
import pytest

import workbench as wb
from tests.racer.circuits import SHIPPED, racing_on, stadium
from workbench.games import racer
from workbench.games.racer.engine.course import beside, course_of

HEADER = "# x_m,y_m,w_tr_right_m,w_tr_left_m"
OVAL = [[round(value, 3) for value in row] for row in stadium()]
LINES = [",".join(map(str, row)) for row in OVAL]
TEXT = "\n".join([HEADER, *LINES]) + "\n"


def read(tmp_path, content, name="oval.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return racer.with_track(SHIPPED, tmp_path / name)


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        TEXT.removeprefix("# "),
        "\n".join(LINES),
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "\r"),
        TEXT.replace(",", "\t").encode("utf-16"),
        TEXT.replace(",", ";").replace(".", ","),
        TEXT.replace(",", " "),
        TEXT.replace(",", ", ").upper(),
        ("Autódromo, 2024\n\n" + TEXT + ",,,\n\n").encode("cp1252"),
        TEXT + LINES[0],
        "\n".join([HEADER, *LINES[:4], *LINES[3:]]),
        "\n".join(["w_tr_left_m,note,y_m,x_m,w_tr_right_m", *(f'{b},"a, b",{y},{x},{a}' for x, y, a, b in OVAL)]),
    ],
    ids=range(13),
)
def test_a_centre_line_reads_the_same_however_it_was_saved(tmp_path, content):
    track = read(tmp_path, content).track
    assert track.points == tuple((*row, 0) for row in OVAL)
    assert (track.name, track.zones, track.landmarks) == ("oval", (), ())


def test_right_and_left_widths_are_on_their_own_sides(tmp_path):
    spec = read(tmp_path, "\n".join([HEADER, *(f"{x},{y},2,10" for x, y, *_ in OVAL)]))
    node = course_of(spec.track).at(100)
    assert (beside(node, node.half)[1], beside(node, -node.half)[1]) == pytest.approx((10, -2), abs=0.01)


def with_line(number, text):
    return "\n".join([HEADER, *LINES[: number - 2], text, *LINES[number - 1 :]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n".join([HEADER, *LINES[:200]]), r"not closed: the last point is \d+ m from the first"),
        ("\n".join([HEADER, *(f"{x},0,5,5" for x in (0, 100, 200, 300))]), "not closed"),
        ("\n".join([HEADER, *LINES[:3]]), "too few points: 3"),
        (HEADER, "too few points: 0"),
        ("", "header is missing"),
        (with_line(7, "25,0,0,8"), r"row 7, column C \(w_tr_right_m\): must be a width above zero, not 0"),
        (with_line(7, "25,0,8,-1"), r"row 7, column D \(w_tr_left_m\): must be a width above zero"),
        (with_line(7, "25,0,1,1"), "row 7: the two widths add up to 2 m"),
        (with_line(9, "35,north,8,8"), r"row 9, column B \(y_m\): must be a number, not 'north'"),
        (with_line(9, "#DIV/0!,0,8,8"), r"row 9, column A \(x_m\): holds the error #DIV/0!"),
        (with_line(9, "nan,0,8,8"), r"row 9, column A \(x_m\): must be a number"),
        (with_line(9, "35,0,inf,8"), r"row 9, column C \(w_tr_right_m\): must be a number"),
        (with_line(9, "35,0,8"), r"row 9, column D \(w_tr_left_m\): is empty"),
        (with_line(9, "35,0,0,0,8,0,8,0"), "row 9: has more cells than the header"),
        (with_line(9, "-35,0,8,8"), "row 8: the road doubles back on itself"),
        (TEXT.replace("w_tr_left_m", "left"), "row 1: the header lacks the column w_tr_left_m"),
        ("\n".join([HEADER, *(f"{x / 20},{y / 20},8,8" for x, y, *_ in OVAL)]), "m long. Allowed: 200 to"),
        (b"PK\x03\x04\x00\x00", "no workbook, or is damaged"),
        ('{"points": [[0, 0, 5, 5], [90, 0, 5, 5], [90, 90, 0, 5], [0, 90, 5, 5]]}', "points.2.w_tr_right_m: must"),
        ('{"points": [[0, 0, 5, 5], [90, true, 5, 5]]}', "points.1.y_m: must be a number"),
        ('{"track_version": 2}', "Upgrade"),
        ('{"pionts": []}', "Did you mean 'points'"),
    ],
    ids=range(22),
)
def test_a_bad_track_is_refused_by_file_and_row(tmp_path, content, message):
    with pytest.raises(wb.SpecError, match=f"(?s)oval.csv: .*{message}"):
        read(tmp_path, content)


def test_a_missing_file_and_another_game_are_refused(tmp_path):
    with pytest.raises(wb.SpecError, match="cannot be read"):
        racer.with_track(SHIPPED, tmp_path / "none.csv")
    with pytest.raises(wb.SpecError, match="expected a spec of the racer"):
        racer.with_track(wb.load("cards"), tmp_path)


def test_our_own_track_file_and_a_saved_spec_come_back_whole(tmp_path):
    elsewhere = read(tmp_path, TEXT)
    assert racer.with_track(elsewhere, racer.save_track(SHIPPED, tmp_path / "t.json")).hash == SHIPPED.hash
    assert racer.with_track(elsewhere, SHIPPED.save(tmp_path / "s.json")).hash == SHIPPED.hash
    assert wb.load(elsewhere.save(tmp_path / "s.json")).hash == elsewhere.hash != SHIPPED.hash
    assert json.loads((tmp_path / "t.json").read_bytes())["track_version"] == 1


@pytest.mark.parametrize(
    ("zone", "message"),
    [
        ({"kind": "ice", "start": 5000, "length": 10}, "z0: lies beyond the end of the lap"),
        ({"kind": "ice", "start": 50}, "z0: length"),
        ({"kind": "ice", "start": 50, "length": 5, "on": "lane"}, "z0.on: unknown road 'lane'"),
        ({"kind": "obstacle", "start": 50, "width": 12}, "z0: leaves less than 3.5 m"),
        ({"kind": "crossing", "start": 1560}, "z0: .*clear of the start line"),
        ({"kind": "shortcut", "start": 50, "length": 100}, "z0: a shortcut needs"),
        ({"kind": "shortcut", "start": 50, "length": 60, "width": 5, "offset": 40}, "z0: bends too tightly"),
    ],
)
def test_a_zone_that_does_not_fit_is_named(zone, message):
    with pytest.raises(wb.SpecError, match=f"zones.{message}"):
        racing_on(OVAL, [zone])


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("mass", 0),
        ("power", -5),
        ("top_speed", 900),
        ("grip", np.nan),
        ("boost_recharge", 0),
        ("sway", "a lot"),
        ("look", "tank"),
        ("colour", "red"),
    ],
)
def test_an_impossible_vehicle_is_refused_by_field(field, value):
    with pytest.raises(wb.SpecError, match=f"vehicles.van.{field}: "):
        SHIPPED.change({f"vehicles.van.{field}": value})


def test_numbers_that_would_make_rescues_loop_are_refused():
    with pytest.raises(wb.SpecError, match=r"vehicles\.van: power: 10 kW cannot race a mass of 2100 kg"):
        SHIPPED.change({"vehicles.van.power": 10})
    with pytest.raises(wb.SpecError, match="race: stuck_metres"):
        SHIPPED.change({"race.stuck_metres": 20})


def test_a_train_that_never_clears_the_crossing_is_refused():
    with pytest.raises(wb.SpecError, match=r"train\.period: a train shuts the crossing for 32\.7 s"):
        SHIPPED.change({"train.speed": 5, "train.wagons": 12, "train.period": 30})


def test_added_vehicles_race_up_to_the_limits_of_the_arrays():
    spec = SHIPPED.change({"race.laps": 10})
    for number in range(4):
        spec = racer.with_vehicle(spec, f"taxi{number}", like="police", top_speed=36)
    races = wb.simulate(spec, range(1, 7))
    assert races["finishers"].min() == 8 and races["winner"].str.startswith("taxi").all()
    with pytest.raises(wb.SpecError, match="1 to 8 vehicles"):
        racer.with_vehicle(spec, "one more", like="van")
    with pytest.raises(wb.SpecError, match="used more than once"):
        racer.with_vehicle(SHIPPED, "van", like="van")
