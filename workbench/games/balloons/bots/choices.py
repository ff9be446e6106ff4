"""The bots. None of them sees the generator, or more of the supply than the preview gives away."""

from typing import Any

from workbench.games.balloons.engine import chains
from workbench.games.balloons.engine.rules import cascade, gesture
from workbench.kit import BOT_STREAM, Bot, Record, below, inlined, kernel, put, stream

BOTS = {
    "hint": Bot("Follows the hint: the most merges that the board shows, then the highest score"),
    "random": Bot("Any legal chain, each as likely"),
    "lookahead": Bot("Plays the best few hints out with imagined drops, and adds the best score after each"),
}
HINT, RANDOM, LOOKAHEAD = range(3)

_A_MERGE = 1 << 48  # above any gesture's score


@kernel
def rank(rules: Record, state: Record, work: Record) -> int:
    """List the legal chains with their worth: merges that need no drop, then score. Returns how many."""
    listed = chains.search(rules, state, work, chains.LIST)[0]
    for index in range(listed):
        put(work.imagined, 0, state)
        imagined, chain = work.imagined[0], work.found[index]
        work.entry.chain.length = chain.length
        for link in range(chain.length):
            work.entry.chain.slots[link] = chain.slots[link]
        merges = cascade(rules, imagined, work, 0)[0]
        work.worth[index] = merges * _A_MERGE + imagined.score - state.score
    return listed


@inlined
def _best(work: Record, listed: int) -> int:
    best = 0
    for index in range(listed):
        best = index if work.worth[index] > work.worth[best] else best
    return best


@kernel
def pick(rules: Record, state: Record, work: Record, bot: int, seed: int) -> None:
    """Put the random or the hint bot's chain in `work.chosen[0]`."""
    if bot == RANDOM:
        listed = chains.search(rules, state, work, chains.LIST)[0]
        put(work.chosen, 0, work.found[below(stream(seed, BOT_STREAM + state.gestures), listed)])
    else:
        put(work.chosen, 0, work.found[_best(work, rank(rules, state, work))])


@kernel
def play(rules: Record, state: Record, work: Record, bot: int, seed: int, gestures: int, states: Any) -> None:
    """Some gestures of the random or the hint bot. `states` gets the state after each, as far as it has room."""
    for index in range(gestures):
        pick(rules, state, work, bot, seed)
        gesture(rules, state, work, work.chosen[0])
        if index < len(states):
            put(states, index, state)


@kernel
def look_ahead(rules: Record, state: Record, work: Record) -> None:
    """Put the look-ahead bot's chain in `work.chosen[0]`. Its imagined drops are seeded from what it can see."""
    listed = rank(rules, state, work)
    tried = min(listed, rules.study.lookahead)
    for index in range(tried):
        best = _best(work, listed)
        put(work.shortlist, index, work.found[best])
        work.worth[best] = -1
    most = -1
    for index in range(tried):
        put(work.imagined, 1, state)
        future = work.imagined[1]
        future.rng = stream(state.score, BOT_STREAM + state.gestures)
        gesture(rules, future, work, work.shortlist[index])
        score = future.score + work.worth[_best(work, rank(rules, future, work))] % _A_MERGE
        if score > most:
            most = score
            put(work.chosen, 0, work.shortlist[index])
