"""The words under the live board: what is happening, whose wheel it is, and what an edit did to the lap."""

from workbench.games.racer import describe, hud
from workbench.games.racer.session import Session

_DOING = {
    "drive": f"{hud.KEYS}.",
    "watch": "Playing back.",
    "choose": "Left and right change the vehicle. Enter races it, and Esc goes back.",
}


def status(session: Session) -> str:
    return " ".join(filter(None, [_DOING.get(session.mode) or _standing_still(session), _laps(session)]))


def _standing_still(session: Session) -> str:
    spec, state = session.spec, session.state
    text = f"Tick {state.tick:,}. {describe.caption(spec, state, session.seat)}"
    if session.seat == session.player or state.now["over"]:
        return text
    wheel = session.wheel
    why = "" if wheel == session.seat else ", which you have been driving"
    return f"{text} Take the wheel hands you {spec.ids[wheel]}{why}."


def _laps(session: Session) -> str:
    """Keys that were pressed for the old numbers may miss every bend, so the bot's lap is the fair measure."""
    ghost, vehicle = session.ghost, session.spec.ids[session.seat]
    if not ghost or vehicle not in ghost.spec.ids:
        return ""
    (bot_then, then), (bot_now, now) = ghost.best_laps(vehicle), session.recording.best_laps(vehicle)
    text = f"Best lap of {vehicle} with the bot driving: {_lap(bot_then)} before your edits, {_lap(bot_now)} now"
    if bot_then and bot_now:
        text += f" ({round(bot_now, 2) - round(bot_then, 2):+.2f} s)"
    if (then or now) and (then, now) != (bot_then, bot_now):
        text += f". In this recording: {_lap(then)} before, {_lap(now)} now"
        if not now and not session.recording.end.now["over"]:
            text += ", as it ends short of the line. Watch lets the bot drive on"
    return f"{text}. The ghost and the grey curves are from before."


def _lap(seconds: float | None) -> str:
    return describe.clock_text(seconds) if seconds else "no lap"
