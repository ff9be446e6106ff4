"""The words under the live board: what is happening, which car you would drive, and what an edit did to the lap."""

from workbench.games.racer.bots.time_trial import LAPS
from workbench.games.racer.engine import describe
from workbench.games.racer.view import hud
from workbench.games.racer.view.session import Session

_DOING = {
    "drive": f"{hud.KEYS}.",
    "watch": "Playing back.",
    "choose": "Left and right change the vehicle. Enter races it, and Esc goes back.",
}


def status(session: Session) -> list[str]:
    """The status line, and then the lines under it."""
    if session.mode == "choose" and not session.has_keys:
        return [f"{hud.NO_KEYS}.", *_laps(session)]
    return ([_DOING[session.mode]] if session.mode in _DOING else _while_stopped(session)) + _laps(session)


def _while_stopped(session: Session) -> list[str]:
    spec, state, handover = session.spec, session.state, []
    names = [vehicle.title for vehicle in spec.vehicles]
    if session.seat != session.player and not state.now["over"]:
        why = "" if session.wheel == session.seat else ", which you have been driving"
        handover = [f"Take the wheel hands you {names[session.wheel]}{why}."]
    return [describe.caption(spec, state, session.seat, names), *handover]


def _laps(session: Session) -> list[str]:
    """Keys that were pressed for the old numbers may miss every bend, so the bot's time trial is the fair measure."""
    ghost, recording, vehicle = session.ghost, session.recording, session.spec.ids[session.seat]
    if not ghost or vehicle not in ghost.spec.ids:
        return []
    old, new = ghost.time_trial(vehicle), recording.time_trial(vehicle)
    change = f" ({round(new, 1) - round(old, 1):+.1f} s)" if old and new else ""
    title = session.spec.vehicles[session.seat].title
    trial = f"Time trial of {title}: {_mean(old)} before your edits, {_mean(new)} now{change}."
    race = f"That is the bot's mean over {LAPS} laps alone. The ghost and the grey curves are from before."
    then, now = ghost.best_lap(vehicle), recording.best_lap(vehicle)
    if then or now:
        race += f" Best lap in this race: {_lap(then)} before, {_lap(now)} now."
    if then and not now and not recording.end.now["over"]:
        race += " The recording now ends short of the line, and Watch lets the bot drive on."
    return [trial, race]


def _mean(seconds: float | None) -> str:
    return f"{seconds:.1f} s" if seconds else "no finish"


def _lap(seconds: float | None) -> str:
    return describe.clock_text(seconds) if seconds else "none"
