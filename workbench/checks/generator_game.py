"""The random generator as a game of its own, so that its vectors are a case like any other."""

from collections.abc import Iterable, Iterator

from workbench.game.interface import Move
from workbench.game.replays.cases import Answer, Fields, record_run
from workbench.spec.seeds import MAX_SEED

ABOUT = "The generator that every game uses. All values are exact."

_MOVES: list[Move] = [
    *["advance"] * 3,
    ["below", 6],
    ["below", 1_000_000],
    ["shuffle", 12],
    ["skip", 10_000],
    "mix",
    ["stream", 0],
    "advance",
    ["stream", 1],
    ["stream", 4],
]


def runs() -> list[Fields]:
    return [record_run(f"seed {seed}", answers, seed, _MOVES) for seed in (1, 2, 20_261_014, MAX_SEED)]


def answers(seed: int, moves: Iterable[Move]) -> Iterator[Answer]:
    from workbench.compiler.kernels import minstd as rng

    state = seed
    yield Answer({"rng": state, "value": None})
    for move in moves:
        value: object = None
        match move:
            case "advance":
                state = rng.advance(state)
            case ["skip", int(count)] if 0 <= count <= 1_000_000:
                for _ in range(count):
                    state = rng.advance(state)
            case ["below", int(count)] if 0 < count <= MAX_SEED:
                state = rng.advance(state)
                value = rng.below(state, count)
            case ["shuffle", int(count)] if 0 <= count <= 1000:
                value = items = list(range(count))
                for index in range(count - 1, 0, -1):
                    state = rng.advance(state)
                    other = rng.below(state, index + 1)
                    items[index], items[other] = items[other], items[index]
            case "mix":
                # As text, because many JSON readers round integers above 2**53.
                value = f"{rng.mix(state) % 2**64:016x}"
            case ["stream", int(number)] if 0 <= number <= MAX_SEED:
                state = rng.stream(seed, number)
            case _:
                yield Answer({"rng": state, "value": None}, "the generator has no such move")
                continue
        yield Answer({"rng": state, "value": value})
