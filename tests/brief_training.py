"""For tests that ask for "trained" by name."""

from collections import OrderedDict

from workbench.turns import trainer


def train_briefly(monkeypatch, folder):
    """The default effort becomes a moment's work, and its weak bots are kept apart."""
    monkeypatch.setattr(trainer, "WORK", 2e8)
    monkeypatch.setattr(trainer, "_STORE", trainer.Store(folder / "bots", 9))
    monkeypatch.setattr(trainer, "_in_memory", OrderedDict())
