"""A game of one move, whose score is `rule(spec, s)`."""

from workbench import kit


class OneMoveSpec(kit.Spec):
    game: str = "one-move"


class OneMoveState(kit.State):
    is_done: bool
    result: float
    one: int = 1


def one_move_game(rule, spec=OneMoveSpec, state=OneMoveState):
    class OneMove(kit.TurnGame):
        spec_type, state_type = spec, state

        def moves(self, spec):
            return ["go"]

        def apply(self, spec, s, move, rng):
            s.result, s.is_done = rule(spec, s), True

        def over(self, spec, s):
            return s.is_done

        def score(self, spec, s, player):
            return s.result

    return OneMove
