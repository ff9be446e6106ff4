"""What the usual headings of a log mean. Each list is chosen, and spelt as `name_key` gives it."""

import re
from collections.abc import Iterable

from workbench.tables.columns import name_key


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


PLAYER = _words(
    "tester testerid playtester participant user userid userpseudoid username uid distinctid deviceid steamid "
    "playerid playername player"
)
FACTION = _words("faction character hero class race civ civilization leader role color")
SEAT = _words("seat seatno seatnumber seatindex seatid playerno playernumber playerindex turnorder playerorder")
# The narrowest come first, since one sitting may hold several games.
GAME_ID = _words("gameid matchid playid episodeid battleid raceid gameuuid matchuuid")
GAME = _words("gameno gamenumber gamenum matchno matchnumber game match episode partie spiel partida 对局")
RUN_ID = _words("runid attemptid sessionid gasessionid sessionuuid")
RUN = _words("runno runnumber run sessionno sessionnumber session")
EVENT = _words("event eventname eventtype action")
TURN = _words("turn turnno turnnumber move moveno movenumber ply step tick frame")
CLOCK = _words("timestamp eventtimestamp eventtime ts datetime createdat")
WINNER = _words("winner winners winningfaction winningplayer winningseat winningside winningteam victor whowon")
WON = _words("won win iswinner victory")
OUTCOME = (*WINNER, *WON, "result", "outcome")
LENGTH = _words("length gamelength duration minutes turns rounds moves")

_BOOKKEEPING = {*PLAYER, *GAME_ID, *GAME, *RUN_ID, *RUN, *CLOCK, "", "seed", "id", "eventid", "no", "index", "date"}
_BOOKKEEPING |= {"eventdate", "build", "version", "name", "note", "notes", "comment", "comments"}
_UNIT = re.compile(r"\s*(?:[(\[]([^()\[\]]*)[)\]]|(%))$")
_SEAT_WORD = re.compile(r"(?i)(?<![a-z])(p|players?|seats?|of)(?![a-z])")


def without_unit(heading: str) -> tuple[str, str]:
    """Splits "Length (min)" into "Length" and "min"."""
    found = _UNIT.search(heading)
    return (heading[: found.start()], (found[1] or found[2] or "").strip()) if found else (heading, "")


def key_of(heading: str) -> str:
    return name_key(without_unit(heading)[0])


def first_of(usual: Iterable[str], headings: Iterable[str]) -> str | None:
    """The heading that comes first among the `usual` ones."""
    by_key = {name_key(heading): heading for heading in reversed(list(headings))}
    return next((by_key[key] for key in usual if key in by_key), None)


def numbered(heading: str) -> tuple[str, int] | None:
    """The headings "Score 2", "P2 score" and "score_2" are all ("score", 2)."""
    name, unit = without_unit(heading)
    parts = re.split(r"([0-9]{1,9})", heading if any(map(str.isdigit, unit)) else name)
    if len(parts) != 3:
        return None
    stem = name_key(_SEAT_WORD.sub("", f"{parts[0]} {parts[2]}"))
    return "win" if stem in ("won", "wins") else stem, int(parts[1])


def is_outcome(heading: str) -> bool:
    return key_of(heading) in OUTCOME or bool((found := numbered(heading)) and found[0] == "win")


def is_bookkeeping(heading: str, is_text: bool) -> bool:
    """Whether a column says who played, where or when, and measures nothing."""
    names_a_seat = is_text and (found := numbered(heading)) and found[0] in _BOOKKEEPING
    return name_key(heading) in _BOOKKEEPING or bool(names_a_seat)
