"""Frames counted in the browser while a script drives by keyboard, beside the same scene with no kernel traffic."""

import tempfile
from statistics import median, quantiles

from tests.benchmarks.timing import Figure
from tests.browser.lab import running_lab
from tests.browser.test_racer import Cockpit

_SETUP = """
import workbench as wb
from workbench.games.racer.engine.course import beside
play = wb.play(wb.load("racer"), seed=1)
line = beside(play.state.setup.course.main, play.state.setup.course.main["line"] * 0.8).tolist()
play
"""

# Steers by what is on the screen. A key's lag runs until a frame that answers it has been drawn.
_DRIVE = """(hud, [line, seconds]) => new Promise((resolve) => {
  const held = {}, lags = [], poses = [];
  let asked, at = line.length - 4, before, stage, fresh = 0;
  const hold = (code, down) => {
    if (Boolean(held[code]) === down) return false;
    held[code] = down;
    return hud.dispatchEvent(new KeyboardEvent(down ? "keydown" : "keyup", { code, cancelable: true })) || true;
  };
  const drawn = ({ detail }) => {
    const { frame } = detail, now = performance.now();
    stage = detail.stage;
    if (frame.mode !== "drive") {
      hud.removeEventListener("wb-drawn", drawn);
      window.recorded = { stage, poses };
      return resolve({ lags, times: poses.map((pose) => pose.now), fresh });
    }
    poses.push({ now, actors: stage.actors.map(([, obj]) => obj.visible && obj.matrix.toArray()) });
    if (asked && frame.keys >= asked.number) {
      lags.push([frame.tick, now - asked.now]);
      asked = undefined;
    }
    if (frame === before) return;
    before = frame;
    fresh++;
    const car = frame.ahead["shadow 0"], was = frame.now["shadow 0"];
    const away = (i) => Math.hypot(line[i][0] - car[12], line[i][1] - car[13]);
    const nearby = [...Array(60).keys()].map((i) => (at + i - 40 + line.length) % line.length);
    at = nearby.reduce((a, b) => (away(b) < away(a) ? b : a));
    const bearing = (nodes) => {
      const [x, y] = line[(at + nodes) % line.length], dx = x - car[12], dy = y - car[13];
      return Math.atan2(dy * car[0] - dx * car[1], dx * car[0] + dy * car[1]);
    };
    const speed = Math.hypot(car[12] - was[12], car[13] - was[13]) / frame.span;
    const slow = speed > 17 && Math.abs(bearing(16)) > 0.35;
    if (seconds && frame.tick > 60 * seconds) return hold("Escape", true);
    const keys = { KeyW: !slow, KeyS: slow && speed > 21, KeyA: bearing(6) > 0.09, KeyD: bearing(6) < -0.09 };
    const sent = Object.entries(keys).filter(([code, down]) => hold(code, down)).length;
    if (sent) asked ??= { now: performance.now(), number: detail.keyNumber + 1 };
  };
  hud.addEventListener("wb-drawn", drawn);
})"""

# The same poses again, in stretches from all through the race, with nothing but the 3D scene being drawn.
_REPLAY = """async (seconds) => {
  const { stage, poses } = window.recorded, stretches = 20;
  const first = poses[0].now, span = poses.at(-1).now - first, started = performance.now();
  let frames = 0;
  for (let elapsed = 0; elapsed < seconds * 1000; elapsed = performance.now() - started, frames++) {
    const each = (seconds * 1000) / stretches;
    const time = first + (Math.floor(elapsed / each) * span) / stretches + (elapsed % each);
    const { actors } = poses.find((pose) => pose.now >= time) ?? poses.at(-1);
    stage.actors.forEach(([, obj], i) => {
      obj.visible = Boolean(actors[i]);
      if (actors[i]) obj.matrix.fromArray(actors[i]);
      obj.matrixWorldNeedsUpdate = true;
    });
    stage.render();
    await new Promise(requestAnimationFrame);
  }
  return frames / seconds;
}"""


def measure():
    return drive(seconds=20)


def drive(seconds):
    """For so many seconds, or with None to the finish."""
    with tempfile.TemporaryDirectory() as home, running_lab(home) as lab, lab.notebook(_SETUP) as notebook:
        notebook.run_all()
        cockpit, line = Cockpit(notebook), notebook.evaluate("line")
        cockpit.race()
        driven = cockpit.hud.evaluate(_DRIVE, [line, seconds])
        lap_times = notebook.evaluate("play.snapshot()['cars']['police']['lap_times']")
        assert seconds or len(lap_times) == 3, "the script did not finish the race"
        alone = notebook.page.evaluate(_REPLAY, 5 if seconds else 15)
    seconds = (driven["times"][-1] - driven["times"][0]) / 1000
    live, lags = len(driven["times"]) / seconds, [lag for _, lag in driven["lags"]]
    detail = f"{live:.1f} and {alone:.1f} a second; {driven['fresh'] / seconds:.0f} new states a second"
    yield Figure("Frames: live driving / no kernel traffic", live / alone, at_least=0.8, detail=detail)
    detail = f"{len(lags)} keys, 95th percentile {quantiles(lags, n=20)[-1]:.0f} ms"
    yield Figure("Key to frame, median ms", median(lags), at_most=100, detail=detail)
    third = len(lags) // 3
    detail = f"{seconds:.0f} s of driving"
    growth = median(lags[-third:]) / median(lags[:third])
    yield Figure("Key to frame: last third / first", growth, at_most=1.25, detail=detail)
