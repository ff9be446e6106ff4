"""Ashdeck's largest hand under a real pointer."""

from tests.browser.lab import until

OPEN = "import workbench as wb\nplay = wb.play(wb.load('cards-rich'))\nplay"


def test_a_hand_of_sixteen_is_painted_and_takes_clicks_in_both_rows(lab):
    with lab.notebook(OPEN) as notebook:
        notebook.run_all()
        canvas = notebook.canvas()
        notebook.type_into_slider("handSize", 16)
        until(lambda: len(notebook.evaluate("play.snapshot()['hand']")) == 16)
        png = bytes.fromhex(notebook.evaluate("play.png().hex()"))
        until(lambda: canvas.unlike(png) < 0.02)
        for point, move in (((575, 335), "p15"), ((45, 250), "p0")):
            canvas.click(*point)
            until(lambda move=move: notebook.evaluate("play.moves[-1:]") == [move])
