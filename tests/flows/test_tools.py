"""What the tools say of a flow, on a game whose best play is plain."""

import pytest

import workbench as wb
from tests.flows.games import Card
from workbench import kit


class SortingSpec(kit.Spec):
    id: kit.Id = "sorting"
    game: str = "sorting"
    cards: kit.Table[Card] = tuple(Card(id=name, count=1) for name in ("pear", "apple", "plum", "fig", "lime"))


class SortingState(kit.State):
    points: int
    shown: Card = kit.row(of="cards")
    crate: kit.Pile = kit.pile(2, of="cards")
    stock: kit.Counts = kit.counts(of="cards")


class Sorting(kit.TurnGame):
    """Each answer turns on one fruit, which is kept in another way each time."""

    spec_type, state_type = SortingSpec, SortingState

    def score(self, spec, s, player):
        return s.points

    def flow(self, spec, s, rng):
        fruit = rng.choice(spec.cards)
        s.points += (yield kit.ask(0, f"Eat the {fruit.id}?", [True, False])) == (fruit.id == "fig")
        s.shown = rng.choice(spec.cards)
        s.points += (yield kit.ask(0, "Peel it?", [True, False])) == (s.shown.id == "lime")
        s.crate.extend([rng.choice(spec.cards), rng.choice(spec.cards)])
        s.points += (yield kit.ask(0, "Ship it?", [True, False])) == ("pear" in s.crate)
        s.stock["plum"] = rng.randint(0, 5)
        s.points += (yield kit.ask(0, "Make jam?", [True, False])) == (s.stock["plum"] >= 3)
        picked = yield kit.ask(0, "Plant one", [spec.cards["apple"], spec.cards["pear"]], optional=True)
        s.points += picked is not None and picked.id == "apple"


OFFERED = {
    f"{text}? {answer}" for text in ("Eat the …", "Peel it", "Ship it", "Make jam") for answer in ("yes", "no")
} | {"Plant one: apple", "Plant one: pear", "Plant one: none"}


@pytest.fixture(scope="module")
def bot():
    return wb.train(SortingSpec(), effort=0.01)


@pytest.mark.slow
def test_a_strategy_names_rows_by_id_wherever_they_are_kept(bot):
    text = bot.strategy.text
    assert "Peel it? yes if the shown is lime." in text
    assert "? yes if the fruit is fig." in text
    assert "Ship it? yes if the crate has pear." in text or "Ship it? no if the crate has no pear." in text
    assert "yes if the stock has at least 3 plum." in text or "no if the stock has at most 2 plum." in text
    assert "Plant one: apple." in text


@pytest.mark.slow
def test_a_bot_that_trains_without_a_move_never_makes_it(bot):
    banned = wb.train(SortingSpec(), effort=0.01, without="Plant one: apple")
    assert [wb.simulate(SortingSpec(), 50, each)["score_0"].max() for each in (bot, banned)] == [5, 4]
    with pytest.raises(wb.SpecError, match="Did you mean 'Plant one: apple'"):
        wb.train(SortingSpec(), without=["Plant one: aple"])


@pytest.mark.slow
def test_only_the_options_that_are_offered_are_weighed_and_judged(bot):
    worth = wb.move_worth(SortingSpec(), bot=bot, effort=0.01)
    assert set(worth.table.index) == OFFERED
    assert worth.table.loc["Plant one: apple", "cost"] == pytest.approx(1, abs=0.05)
    audit = wb.audit(SortingSpec(), bot=bot, effort=0.01)
    assert set(audit.moves["move"]) == OFFERED
    assert "never" not in " ".join(audit.notes) and "never legal" not in set(audit.table["measure"])
    verdicts = dict(zip(audit.moves["move"], audit.moves["verdict"], strict=True))
    assert verdicts["Plant one: none"] == "fine" != verdicts["Plant one: pear"]
