"""From the mouse's release to the first frame of the animation, by the page's own clock."""

import statistics
import tempfile

from tests.benchmarks.timing import Figure
from tests.browser.lab import running_lab
from tests.browser.test_balloons import cell, hinted_points, press_and_move

GESTURES = 11

# Every frame starts by setting the transform. One that ends with no "Makes ..." label is past the drag.
_WATCH = """canvas => {
    const context = CanvasRenderingContext2D.prototype, {setTransform, fillText} = context;
    Object.assign(window, {dragging: false, released: 0, painted: []});
    context.setTransform = function (...values) {
        setTransform.apply(this, values);
        window.dragging = false;
        setTimeout(() => dragging || requestAnimationFrame(() => painted.push(performance.now() - released)));
    };
    context.fillText = function (text, ...values) {
        fillText.call(this, text, ...values);
        window.dragging ||= text.startsWith("Makes");
    };
    canvas.addEventListener("mouseup", event => { released = event.timeStamp; painted = []; }, true);
}"""


def measure():
    delays, rates = [], []
    with tempfile.TemporaryDirectory() as home, running_lab(home) as lab, lab.notebook(cell()) as notebook:
        notebook.run_all()
        canvas, page = notebook.canvas(), notebook.page
        canvas.locator.evaluate(_WATCH)
        for _ in range(GESTURES):
            mouse = press_and_move(canvas, *hinted_points(notebook))
            page.wait_for_function("dragging")
            page.wait_for_timeout(100)
            mouse.up()
            page.wait_for_timeout(2200)
            painted = page.evaluate("painted")
            delays.append(painted[0])
            rates.append(1000 * (len(painted) - 1) / (painted[-1] - painted[0]))
        assert notebook.evaluate("play.position") == GESTURES
    detail = f"{min(delays):.0f} to {max(delays):.0f} ms over {GESTURES} gestures"
    yield Figure("Release to first frame, median ms", statistics.median(delays), at_most=50, detail=detail)
    yield Figure("Frames a second in an animation", statistics.median(rates))
