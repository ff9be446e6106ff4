"""The designer's overlays as pictures that stay in a notebook."""

from workbench.games.balloons.engine import moves, timeline
from workbench.games.balloons.spec import balloons_spec
from workbench.games.balloons.view import art, board, overlays
from workbench.kit import Picture, Play, Rect, SpecError, Text, check_count, moved, shortened
from workbench.widgets.bundle import Still

_PER_ROW, _FRAME_WIDTH, _GAP, _HEADING = 4, 200, 6, 24


def neighbours(play: Play) -> Still:
    """The board with a line between every two neighbours, blue where their numbers could link."""
    spec, now = balloons_spec(play.spec), play.snapshot()
    picture, pairs = board.board(spec, now), len(moves.neighbour_pairs(spec, now["balloons"]))
    picture.add(*overlays.neighbours(spec, now))
    picture.caption = f"{len(now['balloons'])} balloons, {pairs} pairs of neighbours, {now['chains']} shortest chains."
    return Still(_without_tray(picture))


def landings(play: Play, drop: int = 1) -> Still:
    """The places that the last move's first drop, or a later one, tried, with their scores."""
    spec, (scenes, events) = balloons_spec(play.spec), timeline.last_move(play)
    drops = [index for index, event in enumerate(events) if event["kind"] == "drop"]
    if not drops:
        raise SpecError("the last move dropped no balloon. Play a chain first")
    index = drops[check_count("drop", drop, 1, len(drops)) - 1]
    event = events[index]
    picture = overlays.step(spec, scenes[index], event, scenes[index + 1])
    scores = [str(p["worth"]) if p["fits"] else "full" for p in sorted(event["places"], key=lambda p: p["entry"])]
    taken = event["places"][event["taken"]]["worth"]
    picture.caption = (
        f"A {event['balloon']['number']} drops. Scores from the left: {', '.join(scores)}. Taken: {taken}."
    )
    return Still(_without_tray(picture))


def storyboard(play: Play) -> Still:
    """The last move, with a small picture for each event."""
    spec, (scenes, events) = balloons_spec(play.spec), timeline.last_move(play)
    if not events:
        raise SpecError("no move has been made yet")
    frames = [_without_tray(overlays.step(spec, scenes[i], event, scenes[i + 1])) for i, event in enumerate(events)]
    scale = _FRAME_WIDTH / frames[0].width
    across, down = _FRAME_WIDTH + _GAP, round(frames[0].height * scale) + _HEADING + _GAP
    captions = [f"{number}. {frame.caption}" for number, frame in enumerate(frames, start=1)]
    sheet = Picture(across * min(len(frames), _PER_ROW), down * -(-len(frames) // _PER_ROW), "\n".join(captions))
    for index, frame in enumerate(frames):
        left, top = index % _PER_ROW * across, index // _PER_ROW * down
        sheet.add(*moved(frame.shapes, left, top + _HEADING, scale))
        sheet.add(Text(left + 2, top + 14, shortened(captions[index], _FRAME_WIDTH, 10), 10, art.INK, "left"))
    return Still(sheet)


def _without_tray(picture: Picture) -> Picture:
    picture.height = round(board.tray_top(picture)) + 2
    picture.shapes[0] = Rect(0, 0, picture.width, picture.height, fill=art.SKY)
    return picture
