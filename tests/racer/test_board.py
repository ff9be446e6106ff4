"""The live board with no browser: whose car it hands over, what it says of an edit, and what it builds."""

import asyncio
import threading

import pytest

import workbench as wb
from tests.racer.circuits import SHIPPED
from tests.widgets.test_widgets import Shown
from workbench.games.racer.engine import moves
from workbench.games.racer.engine.describe import clock_text
from workbench.games.racer.view import live, scenery
from workbench.games.racer.view.live import LiveRace
from workbench.games.racer.view.session import Session
from workbench.games.racer.view.status import status as paragraphs
from workbench.games.racer.view.telemetry import telemetry
from workbench.widgets.panel import Panel

SPRINT = SHIPPED.change({"race.laps": 1})
MONSTER_NERF = SPRINT.change({"vehicles.monster.top_speed": 24})


def status(session):
    return " ".join(paragraphs(session))


@pytest.mark.parametrize("way", [["drive"], ["choose", "race"]])
def test_on_the_grid_you_get_the_vehicle_that_is_named(way):
    session = Session(wb.play(SPRINT, 3))
    assert status(session).endswith("You drive Slush Marshal.")
    session.play.use(MONSTER_NERF)
    assert status(session).endswith("Take the wheel hands you Mudmoose.") and "You drive" not in status(session)
    for command in way:
        session.command(command)
    assert (session.mode, session.seat, session.play.snapshot()["player"]) == ("drive", 2, "monster")


def test_in_a_race_of_bots_you_take_over_the_vehicle_that_you_follow():
    session = Session(wb.play(SPRINT, 3).finish())
    session.go_to(1500)
    session.seat, before = 3, session.play.snapshot()
    assert "hands you Parcel Puffin." in status(session)
    session.command("drive")
    assert session.play.snapshot() == before | {"player": "van"}


def test_once_you_have_driven_you_keep_your_vehicle_and_are_told_so():
    play = wb.play(SPRINT, 3)
    play.act({"ticks": 400, "throttle": 1})
    session = Session(play)
    session.seat = 3
    assert "hands you Slush Marshal, which you have been driving." in status(session)
    session.command("drive")
    assert (session.seat, play.moves) == (0, [{"ticks": 400, "throttle": 1}])


@pytest.mark.parametrize("tick", [0, 240, 407, 600])
def test_watching_is_not_driving_even_after_an_edit(tick):
    session = Session(wb.play(SPRINT.change({"race.countdown": 0}), 3))
    session.step(tick)
    session.watch()
    session.go_to(900)
    session.play.use(session.spec.change({"vehicles.van.grip": 0.9}))
    assert "Take the wheel hands you Parcel Puffin." in status(session)
    session.command("drive")
    assert session.play.snapshot()["player"] == "van"


@pytest.mark.parametrize("way", [["drive"], ["choose", "race"]])
def test_bots_race_on_without_the_driven_vehicle_and_reset_brings_it_back(way):
    session = Session(play := wb.play(SPRINT, 3))
    for command in way:
        session.command(command)
    session.keys = frozenset({"up"})
    for _ in range(20):
        session.advance(0.25)
    session.pause()
    driven, fewer = play.snapshot(), SPRINT.change({"vehicles": SPRINT.vehicles[1:]})
    play.use(fewer)
    assert "unknown vehicle 'police'" in str(play.taken_back)
    session.watch()
    session.go_to(400)
    (bots := wb.play(fewer, 3)).act({"ticks": 400, "auto": True})
    assert play.snapshot() == bots.snapshot()
    play.revert(SPRINT)
    assert play.snapshot() == driven


def test_the_camera_stays_with_its_vehicle_when_a_row_is_removed():
    session = Session(wb.play(SPRINT, 3))
    session.seat = SPRINT.seat("monster")
    session.play.use(SPRINT.change({"vehicles": [row for row in SPRINT.vehicles if row.id != "muscle"]}))
    assert session.spec.ids[session.seat] == "monster"


@pytest.mark.parametrize("colour", ["#ffffff", "#f5f7fa", "#ffff00", "#00ff00"])
def test_a_pale_vehicles_telemetry_stands_out(colour):
    play = wb.play(SPRINT.change({"vehicles.police.colour": colour}))
    play.act({"ticks": 300, "auto": True})
    (ink,) = {shape.stroke for shape in telemetry(play).picture.shapes if len(getattr(shape, "points", ())) > 2}
    linear = [((channel / 255 + 0.055) / 1.055) ** 2.4 for channel in bytes.fromhex(ink[1:])]
    luminance = 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]
    assert 1.05 / (luminance + 0.05) >= 3  # WCAG's least contrast for graphics


def test_a_double_click_does_not_press_the_next_screens_button():
    board = LiveRace(Panel(), wb.play(SPRINT, 3))
    for again in (False, True):
        board._hear({"click": [440, 340], "again": again})
    assert (board.session.mode, board.session.seat) == ("choose", 0)
    for again in (False, True):
        board._hear({"click": [660, 345], "again": again})
    assert board.session.seat == 2


@pytest.mark.slow
def test_a_nerf_after_a_race_by_hand_gives_a_new_lap_time():
    play, nerfed = wb.play(SPRINT, 3), SPRINT.change({"vehicles.police.top_speed": 26})
    while not play.state.now["over"]:
        play.act(moves.suggested(play.state))
    by_hand, session = play.snapshot()["cars"]["police"]["best_lap"], Session(play)
    play.use(nerfed)
    alone = (spec.change({"vehicles": spec.vehicles[:1]}) for spec in (SPRINT, nerfed))
    old, new = (wb.simulate(spec, range(1, 33))["best_lap"].mean() for spec in alone)
    assert new > old + 1
    assert f"Time trial of Slush Marshal: {old:.1f} s before your edits, {new:.1f} s now (+" in status(session)
    assert f"in this race: {clock_text(by_hand)} before, none now. The recording now ends short" in status(session)


def test_a_nerf_reads_as_slower_though_one_race_happens_to_be_faster():
    before, after = (MONSTER_NERF.change({"race.countdown": 1, "vehicles.monster.top_speed": v}) for v in (25, 22))
    play = wb.play(before, 1).finish()
    lap, session = play.snapshot()["cars"]["monster"]["best_lap"], Session(play)
    play.use(after)
    assert session.recording.best_lap("monster") < lap and "s now (+" in status(session)


@pytest.mark.parametrize(("line", "screen"), [([], "start"), ([{"ticks": 300, "throttle": 1}], "review")])
def test_escape_leaves_the_showroom_for_where_you_were(line, screen):
    session = Session(wb.play(SPRINT).line_up(line))
    session.play.seek(len(line))
    session.command("choose")
    for key in ("right", "escape"):
        session.press(key)
    assert (session.mode, session.moving, session.seat, session.play.moves) == (screen, False, 0, line)


def test_the_showroom_stands_still_while_the_focus_is_elsewhere():
    board = LiveRace(Panel(), wb.play(SPRINT))
    board.session.command("choose")
    board._hear({"focus": False})
    assert (board.session.mode, board.session.moving) == ("choose", False)
    board.session.press("right")
    assert board.session.moving


def driven():
    play = wb.play(SPRINT, 3)
    for move in ({"vehicle": "van"}, {"ticks": 300, "throttle": 1}, {"ticks": 60, "steer": 1}):
        play.act(move)
    return play


@pytest.mark.slow
def test_a_new_seed_keeps_the_driven_race_and_a_refused_one_leaves_the_box():
    play = driven()
    shown, race = Shown(play), play.snapshot()
    shown["Seed"].value = -5
    assert (shown["Seed"].value, play.snapshot()) == (3, race) and "wb-error" in shown.text
    shown["Seed"].value = 8
    assert play.moves == [] and "You left a game (seed 3, 3 moves)" in shown.text
    shown["Bring back"].click()
    assert (shown["Seed"].value, play.snapshot()) == (3, race)


@pytest.mark.parametrize("way", [["choose", "race"], ["drive"]])
def test_racing_again_or_in_another_vehicle_keeps_the_driven_race(way):
    play = driven()
    line, session = play.moves, Session(play)
    session.go_to(0)
    session.seat = 1
    for command in way:
        session.command(command)
    assert play.moves == [{"vehicle": "muscle"}] and list(play.former_games[0].line) == line


@pytest.mark.slow
def test_an_edit_that_takes_the_race_back_says_why_and_reset_restores_it():
    play = driven()
    shown, race = Shown(play), play.snapshot()
    renamed = [car.model_dump() | ({"id": "lorry"} if car.id == "van" else {}) for car in SPRINT.vehicles]
    play.use(SPRINT.change({"vehicles": renamed, "targets": []}))
    assert "took back 3 moves. Move 1 no longer fits: unknown vehicle &#x27;van&#x27;" in shown.text
    play.act({"ticks": 9})
    shown["Reset"].click()
    assert play.snapshot() == race


@pytest.mark.slow
def test_of_a_sliders_many_scenes_only_the_newest_is_built(monkeypatch):
    steps = [SPRINT.change({"track.zones.ridge-ice.start": start}) for start in range(50, 62)]

    async def scenario():
        play, mounted = wb.play(SPRINT), []
        board = LiveRace(Panel(), play)
        board._cockpit.observe(mounted.append, "stage")
        with monkeypatch.context() as patch:
            # The builder gets its turn only after the last step, as when a slider's steps come close together.
            patch.setattr(live.time, "sleep", lambda _: dragged.wait())
            built = scenery.scenery_of.cache_info().misses
            for spec in steps:
                play.use(spec)
            assert board._toolbar.status.value.startswith("Building the new scene") and not mounted
            dragged.set()
            while not mounted:
                await asyncio.sleep(0.01)
        assert scenery.scenery_of.cache_info().misses == built + 1 and len(mounted) == 1
        assert board._scene_3d.looks[0] == steps[-1].track and "Building" not in board._toolbar.status.value

    dragged = threading.Event()
    asyncio.run(asyncio.wait_for(scenario(), 120))
