"""The line that tells of a long run, on a terminal."""

import io

import pytest

from workbench.widgets import progress


@pytest.mark.parametrize("is_terminal", [True, False])
def test_it_shows_how_far_a_run_is_and_is_rubbed_out_at_an_interrupt(monkeypatch, is_terminal):
    screen = io.StringIO()
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stderr", screen)
    monkeypatch.setenv("COLUMNS", "80")
    now = 0
    monkeypatch.setattr(progress.time, "monotonic", lambda: now)
    with pytest.raises(KeyboardInterrupt), progress.Progress("Playing", 4000) as bar:
        bar.advance(1000)
        assert not screen.getvalue()
        now = 5
        bar.advance(1000)
        raise KeyboardInterrupt
    line = " 50% █████░░░░░ Playing: 2,000 of 4,000 runs, 00:05 to go"
    assert screen.getvalue().split("\r")[-3:] == ([line, " " * len(line), ""] if is_terminal else [""])
