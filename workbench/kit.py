"""The parts that a game of your own is made from."""

from workbench.core.errors import IllegalMove
from workbench.core.fields import Id, Model, Number, Switch, Table
from workbench.core.game import Bot, Game, Metric
from workbench.core.jit import kernel
from workbench.core.rng import advance, stream
from workbench.core.shapes import Ellipse, Picture, Polygon, Rect, Region, Text
from workbench.core.spec import Spec

__all__ = [
    "Bot",
    "Ellipse",
    "Game",
    "Id",
    "IllegalMove",
    "Metric",
    "Model",
    "Number",
    "Picture",
    "Polygon",
    "Rect",
    "Region",
    "Spec",
    "Switch",
    "Table",
    "Text",
    "advance",
    "kernel",
    "stream",
]
