"""The parts that a game is made from: yours, and the shipped ones."""

from typing import Any

from workbench.base.errors import IllegalMove, SpecError, brief, check_count, refuse, unknown
from workbench.compiler.kernels.jit import inlined, kernel, put, template
from workbench.compiler.kernels.minstd import BOT_STREAM, advance, below, mix, stream
from workbench.compiler.kernels.records import Record, blank, record
from workbench.draw.default_board.scene import FACE_DOWN, Viewer
from workbench.draw.grids import HexGrid, SquareGrid
from workbench.draw.shapes import (
    Ellipse,
    Pick,
    Picture,
    Point,
    Polygon,
    Rect,
    Region,
    Shape,
    Text,
    fitted,
    moved,
    placed,
    shortened,
    text_width,
)
from workbench.flows.announcing import announce
from workbench.flows.questions import Question, ask, ask_all
from workbench.game.bot import Bot
from workbench.game.interface import Event, Game, Move
from workbench.game.metrics import Columns, Metric, Runner
from workbench.game.play import Play
from workbench.game.recording import Reader, Recorder, reader, recorder_of_records
from workbench.game.registry import registered
from workbench.run.own_pools import send_with_its_game
from workbench.spec.fields import Id, Model, Number, Switch, Table
from workbench.spec.references import RowOf
from workbench.state.card_containers import Counts
from workbench.state.chance import Rng
from workbench.state.containers import Pile
from workbench.state.fields import array, counts, hidden, per_seat, pile, piles, row
from workbench.state.model import State
from workbench.tables.default_rows import read_table
from workbench.tables.spec_methods import SpecWithTables
from workbench.turns.game import TurnGame

__all__ = [
    "BOT_STREAM",
    "FACE_DOWN",
    "Bot",
    "Columns",
    "Counts",
    "Ellipse",
    "Event",
    "Game",
    "HexGrid",
    "Id",
    "IllegalMove",
    "Metric",
    "Model",
    "Move",
    "Number",
    "Pick",
    "Picture",
    "Pile",
    "Play",
    "Point",
    "Polygon",
    "Question",
    "Reader",
    "Record",
    "Recorder",
    "Rect",
    "Region",
    "Rng",
    "RowOf",
    "Runner",
    "Shape",
    "Spec",
    "SpecError",
    "SquareGrid",
    "State",
    "Switch",
    "Table",
    "Text",
    "TurnGame",
    "Viewer",
    "advance",
    "announce",
    "array",
    "ask",
    "ask_all",
    "below",
    "blank",
    "brief",
    "check_count",
    "counts",
    "fitted",
    "hidden",
    "inlined",
    "kernel",
    "mix",
    "moved",
    "per_seat",
    "pile",
    "piles",
    "placed",
    "put",
    "read_table",
    "reader",
    "record",
    "recorder_of_records",
    "refuse",
    "row",
    "shortened",
    "stream",
    "template",
    "text_width",
    "unknown",
]


class Spec(SpecWithTables):
    """Every number of a game. A spec never changes: `change` returns a copy."""

    @classmethod
    def __pydantic_init_subclass__(cls, **arguments: Any) -> None:
        """When a notebook's cell defines a game's spec again, the game takes it, with its new defaults and bounds."""
        super().__pydantic_init_subclass__(**arguments)
        send_with_its_game(cls)
        name = cls.model_fields["game"].default
        game = registered().get(name) if cls.__module__ == "__main__" and isinstance(name, str) else None
        if game and (game.spec_type.__module__, game.spec_type.__qualname__) == ("__main__", cls.__qualname__):
            type(game).spec_type = cls
