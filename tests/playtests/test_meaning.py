"""What a log's columns mean: units, the numbering of seats, and who won. Every log is made up."""

import pytest

import workbench as wb
from tests.playtests.climb import ClimbSpec
from tests.playtests.seats import beside_bots, means


@pytest.mark.parametrize(("unit", "word"), [("min", "minutes"), ("s", "seconds"), ("Rounds", "rounds")])
def test_a_length_in_another_unit_is_no_number_of_moves(read, unit, word):
    cause = f"Length ({unit}) is in {word}, and length is in moves"
    with pytest.raises(wb.SpecError) as raised:
        means(read(f"Length ({unit})\n36\n42\n"))
    result = beside_bots(read(f"Length ({unit}),Winner\n36,1\n42,2\n"))
    assert cause in str(raised.value) and f"Not used: {cause}." in result.notes and "length" not in result.table.index
    assert means(read(f"Length ({unit}),Length (moves)\n36,2\n42,4\n")) == {"length": 3}
    assert means(read(f"Length ({unit})\n36\n42\n", {f"Length ({unit})": "length"})) == {"length": 39}


def test_a_time_is_no_count_and_minutes_are_no_seconds(read):
    with pytest.raises(wb.SpecError, match=r"Falls \(s\) is in seconds, and falls is a count"):
        wb.compare(read("Falls (s)\n1\n"), ClimbSpec())
    with pytest.raises(wb.SpecError, match="is in minutes, and best_lap is in seconds"):
        wb.compare(read("Best lap (min)\n1\n"), wb.load("racer"))


@pytest.mark.parametrize(
    "header",
    [
        *("Score 1,Score 2", "Score 0,Score 1", "score_1,score_2", "score_0,score_1", "P1 score,P2 score"),
        *("Player 1 Score (VP),Player 2 Score (VP)", "Score (P1),Score (P2)", "Score of seat 0,Score of seat 1"),
    ],
)
def test_seats_are_counted_from_0_or_from_1(read, header):
    assert means(read(f"{header}\n11,1\n9,3\n")) == {"score_0": 10, "score_1": 2}


def test_one_set_of_columns_shows_how_another_counts(read):
    assert means(read("Score 1,Score 2,Win 1\n11,1,1\n9,3,1\n"))["win_0"] == 1
    assert means(read("Score 1,Score 2,Winner\n11,1,1\n9,3,1\n"))["win_0"] == 1
    ours, theirs = read("score_0,score_1\n11,1\n9,3\n"), read("Score 1,Score 2\n11,1\n9,3\n")
    for sides in ((ours, theirs), (theirs, ours)):
        assert wb.compare(*sides).table[["a", "b"]].values.tolist() == [[10, 10], [2, 2]]


def test_seats_that_could_be_counted_either_way_are_refused(read):
    text = "Score 1,Score 2\n11,1\n9,3\n"
    for metrics in (None, ["score_0"]):
        with pytest.raises(wb.SpecError, match="Score 1 could be score_0 or score_1"):
            beside_bots(read(text), metrics, seats=3)
    assert means(read(text, {"Score 1": "score_1", "Score 2": "score_2"}), seats=3) == {"score_1": 10, "score_2": 2}
    assert means(read("score_1\n11\n9\n")) == {"score_1": 10}
    with pytest.raises(wb.SpecError, match="has Score 3, and there is only score_0 and score_1"):
        means(read("Score 1,Score 2,Score 3\n11,1,4\n"))


@pytest.mark.parametrize(
    "text",
    [
        "Winner\nEmber\nember\nTide\ndraw\n",
        "Winner\nHouse of Ash\nEmber\nTide\nEmber & Tide\n",
        "Winner\n1\n1\n2\ntie\n",
        "Winner\nSeat 0\nSeat 0\nSeat 1\ntie\n",
        "Faction 1,Faction 2,Winner\nTide,Ember,Tide\nGale,Tide,Gale\nEmber,Tide,Tide\nGale,Ember,draw\n",
        "Player 1,Player 2,Winner\nAna,Ben,Ana\nBen,Ana,Ben\nAna,Ben,Ben\nAna,Ben,Ana and Ben\n",
        "P1 won,P2 won\nyes,no\nyes,no\nno,yes\nno,no\n",
    ],
)
def test_a_winner_by_faction_seat_or_name(read, text):
    assert means(read(text)) == {"win_0": 2.5 / 4, "win_1": 1.5 / 4}


def test_a_team_wins_with_any_of_its_seats(read):
    found = means(read("Winner\nEmber\nThorn\nTide & Gale\ndraw\n"), seats=4, teams=2)
    assert found == {"win_0": 0.625, "win_1": 0.375, "win_2": 0.625, "win_3": 0.375}
    assert means(read("Result\nwin\nloss\nloss\nloss\n"), teams=1) == {"win_0": 0.25, "win_1": 0.25}
    assert means(read("Won\nyes\nno\n"), seats=1) == {"win_0": 0.5}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Winner,length Ana,2 Ben,2", "Winner is 'Ana' in row 2, which names none of the seats (ember and tide)"),
        ("Winner,length 1,2 1,2", "Winner could go by seats counted from 0 or by seats counted from 1"),
        ("Faction1,Faction2,Winner,length tide,tide,tide,2", "Winner is 'tide' in row 2, which names several seats"),
        ("Won,length yes,2 no,2", "Won does not say which seat won"),
        ("Sieger,length Ana,2 Ben,2", "no column of june.csv was read as win_0"),
    ],
)
def test_an_outcome_that_was_not_read_heads_the_finding(read, text, cause):
    assert beside_bots(read(text)).finding.startswith(f"The outcome was not compared: {cause}. By length alone")
    assert beside_bots(read(text), ["length"]).finding.startswith("No clear difference")


def log(header, winners):
    return f"{header},turns\n" + "".join(f"{winner},{n % 3 + 5}\n" for n, winner in enumerate(winners))


def test_two_logs_compare_winners_however_many_they_name(read):
    result = wb.compare(read(log("Winner", "abcdefghij" * 3)), read(log("Winner", "a" * 28 + "bc")))
    assert result.table.loc["Winner=a", ["a", "b", "verdict"]].tolist() == [0.1, pytest.approx(28 / 30), "higher"]
    by_seat = wb.compare(read(log("Winner", "13" * 20)), read(log("Winner", "1" + "2" * 38 + "3")))
    assert by_seat.table.loc["Winner=2", "verdict"] == "higher"


@pytest.mark.parametrize(
    ("june", "july", "start"),
    [
        (log("Winner", "ab" * 9), log("Victor", "ab" * 9), "The outcome was not compared: july.csv has no column"),
        (log("Winner", "ab" * 9), log("Winner", "cd" * 9), "The outcome was not compared: Winner is a or b in june"),
        (log("Winner", "01" * 9), log("Winner", "12" * 9), "The outcome was not compared: Winner is 0 or 1 in june"),
        (log("Sieger", "abcdef"), log("Sieger", "aaaabc"), "Not every column was compared: Sieger could be"),
        (
            *["game_id,player,won,turns 1,a,y,5 1,b,n,5 2,a,n,6 2,b,y,6"] * 2,
            "The outcome was not compared: winner names",
        ),
    ],
    ids=range(5),
)
def test_two_logs_own_up_to_an_outcome_that_was_not_compared(read, june, july, start):
    assert wb.compare(read(june), read(july, name="july.csv")).finding.startswith(start)
