"""Training with a progress bar."""

from workbench.bots.names import playouts_of
from workbench.game.bot import given_with, seats_of
from workbench.game.interface import game_of
from workbench.spec.model import Spec
from workbench.turns.trainer import Course, Trained, Trainer
from workbench.widgets.progress import Progress


def run_with_progress(trainer: Trainer, cores: int | None = None) -> Trained:
    with Progress(f"training a bot for {trainer.spec.id}", 100) as progress:
        trainer.advance = progress.advance_by
        return trainer.run(cores)


def train_if_named(spec: Spec, lineup: str) -> None:
    """For a checked lineup. A board that waited for "trained" with no bar would seem to hang."""
    named = (name for name in seats_of(lineup) if not given_with(name) and name not in game_of(spec).bots)
    if (game := game_of(spec).as_turn_game()) and any(playouts_of(name, "trained") is not None for name in named):
        run_with_progress(game._trainer(spec, Course()))
