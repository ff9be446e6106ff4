"""What each message does, and what each page is sent, with no network between them."""

import json
import random
import re
import sqlite3
import sys
from contextlib import closing, suppress

import pytest

import workbench as wb
from tests.hosting.running import STARTERS, VAULT
from tests.programs import needs_package
from workbench import kit
from workbench.base.errors import SpecError
from workbench.game.interface import game_of
from workbench.game.registry import register_kept
from workbench.game.replays.playtest_log import PlaytestLog, read_playtest
from workbench.hosting import limits
from workbench.hosting.arms import arms_of
from workbench.hosting.lobby import Lobby
from workbench.hosting.messages import Refused, parsed
from workbench.hosting.table import Visitor


class Page:
    def __init__(self, lobby, name=None, key="", table=""):
        self.lobby, self.sent = lobby, []
        self.visitor = Visitor(lambda message: self.sent.append(json.loads(json.dumps(message))))
        self.say("visit", key=key, table=table)
        if name:
            self.say("name", name=name)
        self.key = next((message["key"] for message in self.sent if "key" in message), key)

    @property
    def view(self):
        return next(message for message in reversed(self.sent) if "page" in message)

    def say(self, do, **fields):
        self.lobby.handle(self.visitor, parsed(json.dumps({"do": do, **fields})))
        return self.view

    def click(self, region=0):
        return self.say("click", position=self.view["position"], region=region)


@pytest.fixture(autouse=True)
def own_games():
    with register_kept():
        yield


@pytest.fixture
def host(tmp_path):
    """Each call starts a host on the same folder, as after a crash."""
    logs = []

    def start(*specs):
        logs.append(PlaytestLog(tmp_path))
        return Lobby(arms_of(specs, None), logs[-1], thinkers=None)

    yield start
    for log in logs:
        log.close()


@pytest.fixture
def vault():
    wb.load_game(VAULT)
    return wb.load("vault")


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    """Seats are taken in order, and the seeds are 1000001, 1000002 and so on."""
    seeds = iter(range(1_000_000, 2_000_000))
    monkeypatch.setattr("secrets.choice", lambda seats: seats[0])
    monkeypatch.setattr("secrets.randbelow", lambda _: next(seeds))


def two_at_a_table(lobby):
    ana = Page(lobby, "Ana")
    ben = Page(lobby, "Ben", table=ana.say("open", invite=True)["link"])
    ben.say("sit")
    return ana, ben


def heard(page):
    """All that it was sent at its table, but for the table's link."""
    return json.dumps([message | {"link": ""} for message in page.sent if "seats" in message])


def test_a_seat_is_sent_the_same_bytes_whatever_is_hidden_from_it(host, vault):
    lobby, to_ana, to_ben = host(vault), set(), set()
    for choice in (0, 1, 2, 0, 1, 2):
        ana, ben = two_at_a_table(lobby)
        ana.click(), ben.click(choice), ana.click()
        to_ana.add(heard(ana)), to_ben.add(heard(ben))
    assert (len(to_ana), len(to_ben)) == (1, 6)
    assert ana.view["story"] == ["You: lay 0", "Seat 1 (Ben): a hidden move", "You: lay 1"]
    assert "100000" not in heard(ana) + heard(ben)


def test_a_flow_keeps_its_secrets_and_its_answers_through_a_restart(host, tmp_path, monkeypatch):
    raid = wb.load_game(VAULT.with_name("raid.py")).spec_type()
    lobby, to_ana, to_ben = host(raid), set(), set()

    def choose(page, *values):
        for value in values:
            page.click(list(map(repr, page.visitor.values)).index(repr(value)))

    for secret in (2, 1, 0):
        ana, ben = two_at_a_table(lobby)
        ben.click(secret)
        choose(ana, False, None, kit.Pick(("west",)), ["west", 1])
        to_ana.add(heard(ana))
    monkeypatch.setattr("secrets.randbelow", lambda _: 7)
    for bid in (2, 1, 0):
        ana, ben = two_at_a_table(lobby)
        ben.click()
        choose(ana, False, None, kit.Pick(("west",)), ["west", 1], bid)
        to_ben.add(heard(ben))
    assert len(to_ana) == len(to_ben) == 1
    choose(Page(host(raid), key=ben.key, table=ben.view["link"]), 2)
    table = read_playtest(tmp_path)[-1]
    assert repr([made.move for made in table.moves[1:]]) == "[False, None, ['west', 1], 0, 2]"
    assert (table.status, table.metrics["score_0"], table.metrics["score_1"]) == ("ended", 1, 2)
    assert wb.observed(tmp_path).table["score_1"].dropna().tolist() == [2]


def test_a_folded_hand_of_openspiel_stays_hidden(host):
    needs_package("pyspiel")
    lobby, by_own_card = host(wb.from_openspiel("kuhn_poker")), {}
    for _ in range(12):
        ana, ben = two_at_a_table(lobby)
        own = ana.view["svg"]
        ana.click(1), ben.click(0)  # a bet, and a fold
        assert ana.view["status"] == "ended"
        by_own_card.setdefault(own, set()).add(heard(ana))
    assert [len(views) for views in by_own_card.values()] == [1, 1, 1]


def test_somebody_with_the_link_and_no_seat_sees_no_board_and_can_do_nothing(host, vault):
    ana, _ = two_at_a_table(lobby := host(vault))
    eve = Page(lobby, "Eve", table=ana.view["link"])
    click = {"do": "click", "position": ana.view["position"], "region": 0}
    for message in (click, {"do": "sit"}, {"do": "start"}, {"do": "leave"}, {"do": "rate", "rating": 1, "comment": ""}):
        with pytest.raises(Refused):
            eve.say(**message)
    ana.click()
    assert not {"svg", "story", "regions"} & {field for message in eve.sent for field in message}
    assert ana.key not in json.dumps(eve.sent)
    assert Page(lobby, key="made up", table=ana.view["link"]).sent == [{"page": "name"}]


def test_a_seat_makes_only_its_own_moves_and_each_once(host, vault, tmp_path):
    ana, ben = two_at_a_table(lobby := host(vault))
    second_tab, position = Page(lobby, key=ana.key, table=ana.view["link"]), ana.view["position"]
    for page, region in ((ben, 0), (ana, 99)):
        with pytest.raises(Refused, match="not on offer"):
            page.click(region)
    ana.click(), ben.click()
    for page in (ana, second_tab):
        with pytest.raises(Refused, match="not on offer"):
            page.say("click", position=position, region=0)
    assert [move.seat for move in read_playtest(tmp_path)[0].moves] == [0, 1]


def test_a_game_is_recorded_with_its_ratings_and_replays_in_a_notebook(host, vault, tmp_path):
    ana, ben = two_at_a_table(host(vault))
    with pytest.raises(Refused, match="once it has ended"):
        ana.say("rate", rating=5, comment="")
    ana.click(2), ben.click(), ana.click(1), ben.click()
    ana.say("rate", rating=2, comment="'); drop table seats; --")
    (table,) = read_playtest(tmp_path)
    assert [(seat.tester.name, seat.rating, seat.comment) for seat in table.seats] == [
        ("Ana", 2, "'); drop table seats; --"),
        ("Ben", None, ""),
    ]
    assert (table.status, table.spec_hash, table.metrics["score_0"], table.metrics["win_1"]) == (
        "ended",
        vault.hash,
        3,
        1,
    )
    play = wb.play(vault, table.seed).line_up(made.move for made in table.moves)
    play.seek(4)
    assert (list(play.state.laid[0]), sum(play.state.laid[1])) == ([2, 1], table.metrics["score_1"])


def test_a_table_keeps_its_own_spec_when_the_host_starts_with_another(host, vault):
    ana, ben = two_at_a_table(host(vault))
    ana.click(), ben.click()
    again = Page(host(vault.change({"rounds": 1})), key=ana.key, table=ana.view["link"])
    assert (again.view["svg"], again.view["story"]) == (ana.view["svg"], ana.view["story"])
    assert again.click()["to_move"] == 1


def test_a_game_of_other_rules_waits_for_them_to_come_back(host, vault, tmp_path):
    ana, _ = two_at_a_table(host(vault))
    (edited := tmp_path / "edited.py").write_text(VAULT.read_text().replace("2 * spec.rounds", "3 * spec.rounds"))
    wb.load_game(edited)
    page = Page(host(wb.load("vault")), key=ana.key, table=ana.view["link"])
    assert page.sent[-1] == {"notice": "The rules have changed since that game began."}
    wb.load_game(VAULT)
    assert Page(host(wb.load("vault")), key=ana.key, table=ana.view["link"]).click()["to_move"] == 1


def fails(*_):
    raise ValueError("the top card is 17")


def never_ends(*_):
    while True:
        pass


@pytest.mark.parametrize(
    ("method", "fault", "kept", "cause"),
    [
        ("apply", fails, 1, "top card"),
        ("apply", lambda *_: sys.exit("the top card is 17"), 1, "top card"),
        ("apply", never_ends, 1, "for ever"),
        ("narrate", fails, 2, "top card"),
        ("draw", fails, 2, "top card"),
    ],
)
def test_a_fault_ends_one_table_and_only_the_designer_reads_it(
    host, vault, tmp_path, monkeypatch, method, fault, kept, cause
):
    (ana, ben), (other, _) = two_at_a_table(lobby := host(vault)), two_at_a_table(lobby)
    ana.click()
    with monkeypatch.context() as patch:
        patch.setattr(type(game_of(vault)), method, fault)
        patch.setattr(limits, "RULE_SECONDS", 0.2 if fault is never_ends else 60)
        ben.click()
    assert ana.view["status"] == ben.view["status"] == "error"
    assert "top card" not in json.dumps(ana.sent + ben.sent)
    broken = read_playtest(tmp_path)[0]
    assert (broken.status, len(broken.moves), cause in broken.error) == ("error", kept, True)
    assert other.click()["to_move"] == 1


def test_a_move_that_cannot_be_saved_is_not_made(host, vault, tmp_path):
    ana, _ = two_at_a_table(host(vault))
    with closing(sqlite3.connect(tmp_path / "playtest.sqlite", isolation_level=None)) as database:
        database.execute("create trigger full before insert on moves begin select raise(fail, 'disk full'); end")
        with pytest.raises(Refused, match="could not save"):
            ana.click(1)
        database.execute("drop trigger full")
    assert ana.click(0)["story"] == ["You: lay 0"]


def test_leaving_ends_a_game_but_only_frees_a_waiting_seat(host, vault, tmp_path):
    ana, ben = two_at_a_table(lobby := host(vault))
    ben.say("leave")
    assert ana.view["status"] == "abandoned"
    assert [seat.has_left for seat in read_playtest(tmp_path)[0].seats] == [False, True]
    ana.say("open", invite=True), ana.say("leave")
    assert Page(lobby, key=ana.key).view["games"] == [] and len(read_playtest(tmp_path)) == 1


def test_two_specs_are_dealt_evenly_and_blind(host, ashdeck, tmp_path):
    harder = ashdeck.change({"id": "the-harder-one", "params.enemyHp": 99})
    lobby = host(ashdeck, harder)
    pages = [Page(lobby, name) for name in ("Ana", "Ben", "Cy")]
    for page in pages * 2:
        page.say("open", invite=False)
    tables = read_playtest(tmp_path)
    assert {(table.arm, table.spec_hash) for table in tables} == {("A", ashdeck.hash), ("B", harder.hash)}
    assert len({(table.seats[0].tester, table.arm) for table in tables}) == 6
    sent = json.dumps([page.sent for page in pages])
    assert [word for word in ("harder", harder.hash, ashdeck.hash, '"A"', '"B"') if word in sent] == []
    with pytest.raises(SpecError, match="play alike"):
        arms_of([ashdeck, ashdeck], None)


def test_a_phone_gets_a_board_laid_out_for_it(host, vault):
    ana, _ = two_at_a_table(host(vault))
    wide, narrow = ana.view, ana.say("visit", key=ana.key, table=ana.view["link"], is_narrow=True)
    widths = [float(re.search(r'width="([\d.]+)', view["svg"])[1]) for view in (wide, narrow)]
    assert widths[1] <= 420 < widths[0]


def test_a_board_drawn_for_the_seat_to_move_stands_still_for_the_others(host, vault, monkeypatch):
    def draw(_, spec, s):
        hand = s.hands[s.turn % 2]
        return kit.Picture(9, 9, f"Sum {sum(hand)}", regions=[kit.Region(0, 0, 9, 9, card) for card in hand])

    monkeypatch.setattr(type(game_of(vault)), "draw", draw)
    ana, ben = two_at_a_table(host(vault))
    assert ben.view["svg"] == "" and "Sum 3" in ana.click(2)["svg"]
    ben.click()
    assert "Sum 1" in ana.view["svg"]


def test_a_name_is_text_on_the_board(host, vault):
    ana = Page(lobby := host(vault), " <b>&\x1b\u202e 美\n")
    ben = Page(lobby, "Ben", table=ana.say("open", invite=True)["link"])
    assert ben.say("sit")["seats"][0]["name"] == "<b>& 美"
    assert "&lt;b&gt;" in ben.view["svg"] and "<b>" not in ben.view["svg"]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("[", "did not understand"),
        ('{"do": "click", "position": "0.0", "region": -1}', "did not understand"),
        ('{"do": "click", "position": "0.0", "region": 0, "move": 7}', "did not understand"),
        ('{"do": "rate", "rating": 6, "comment": ""}', "did not understand"),
        ('{"do": "name", "name": "\\ud800"}', "did not understand"),
        ('{"do": "name", "name": " "}', "1 to 24 letters"),
        (json.dumps({"do": "name", "name": "x" * 25}), "1 to 24 letters"),
        (json.dumps({"do": "rate", "rating": 1, "comment": "x" * 2001}), "up to 2,000 letters"),
    ],
    ids=range(8),
)
def test_a_bad_message_is_refused(text, why):
    with pytest.raises(Refused, match=why):
        parsed(text)


def test_limits_on_tables_and_testers(host, vault, monkeypatch):
    monkeypatch.setattr(limits, "TABLES", 11)
    monkeypatch.setattr(limits, "TESTERS", 2)
    ana, ben = Page(lobby := host(vault), "Ana"), Page(lobby, "Ben")
    for page, allowed, why in ((ana, 10, "10 unfinished games"), (ben, 1, "it has had 11 tables")):
        for _ in range(allowed):
            page.say("open", invite=True)
        with pytest.raises(Refused, match=why):
            page.say("open", invite=True)
    with pytest.raises(Refused, match="it has had 2 testers"):
        Page(lobby, "Cy")


def test_a_move_is_picked_part_by_part_on_the_farm(host, tmp_path):
    page = Page(host(wb.load("farm")), "Ana")
    first = page.say("open", invite=False)
    pick = max(at for at, value in enumerate(page.visitor.values) if isinstance(value, kit.Pick))
    assert page.click(pick)["svg"] != first["svg"] and read_playtest(tmp_path)[0].moves == []
    page.click(next(at for at, value in enumerate(page.visitor.values) if not isinstance(value, kit.Pick)))
    assert read_playtest(tmp_path)[0].moves[0].move[:2] == ["plant", "corn"]  # the last crop on offer


def test_any_json_is_a_move_and_a_region_keeps_its_shape(host, tmp_path):
    moves, triangle = [None, False, 0, "", [1, "a"]], [(0, 0), (9, 0), (0, 9)]

    class ListingSpec(kit.Spec):
        game: str = "listing"

    class Listing(kit.Game):
        spec_type, bots, outcome = ListingSpec, {"none": kit.Bot("Stops", choose=lambda *_: None)}, "made"

        def reset(self, spec, seed):
            return []

        def step(self, spec, state, move):
            state.append(move)

        def metrics(self, spec):
            return {}

        def draw(self, spec, state):
            return kit.Picture(9, 9, repr(state), regions=[kit.Region.inside(triangle, move) for move in moves])

    page = Page(host(ListingSpec()), "Ana")
    assert page.say("open", invite=False)["regions"][0] == [[0, 0], [9, 0], [0, 9]]
    for region in range(5):
        page.click(region)
    assert repr([made.move for made in read_playtest(tmp_path)[0].moves]) == repr(moves)
    assert Page(host(ListingSpec()), key=page.key, table=page.view["link"]).view["svg"] == page.view["svg"]


@pytest.mark.slow
@pytest.mark.parametrize("starter", sorted(path.parent.name for path in STARTERS.glob("*/game.py")))
def test_every_starter_can_be_played(host, tmp_path, starter):
    spec = wb.load_game(STARTERS / starter / "game.py").spec_type()
    pages = [Page(lobby := host(spec), "Ana")]
    view = pages[0].say("open", invite=True)
    for _ in view["seats"][1:]:
        pages.append(Page(lobby, "Ben", table=view["link"]))
        pages[-1].say("sit")
    chance = random.Random(1)
    for _ in range(30):
        if (mover := pages[0].view["to_move"]) is not None:
            with suppress(Refused):  # a card that is too dear
                pages[mover].click(chance.randrange(len(pages[mover].view["regions"])))
    (table,) = read_playtest(tmp_path)
    assert table.error == "" and (len(table.moves) > 5 or table.status == "ended")


def test_a_game_that_would_show_a_secret_or_has_no_clicks_is_refused(vault, monkeypatch):
    game = type(game_of(vault))
    for name, member, why in (
        ("draw", lambda _, spec, s: kit.Picture(9, 9, f"Seed {s._run.seed:,}"), "shows the seed"),
        ("draw", lambda _, spec, s: kit.Picture(9, 9, ""), "nothing to click"),
    ):
        with monkeypatch.context() as patch, pytest.raises(SpecError, match=why):
            patch.setattr(game, name, member, raising=False)
            arms_of([vault], None)
    with pytest.raises(SpecError, match="needs more than clicks"):
        arms_of([wb.load("racer")], None)
    spec = wb.load_game(STARTERS / "connect_four" / "game.py").spec_type()
    monkeypatch.setattr(type(game_of(spec)), "imagine", lambda *_: None, raising=False)
    with pytest.raises(SpecError, match="no field with `seen_by`"):
        arms_of([spec], None)
