"""Reading sessions. Every sheet here is made up."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import workbench as wb
from tests.playtests.climb import ClimbSpec
from tests.tables.files import workbook

PLAIN = "won,climbTime,falls\nyes,1.5,2\nno,20,0\nyes,,4\n"
TABLE = pd.DataFrame({"won": [True, False, True], "climbTime": [1.5, 20, np.nan], "falls": [2, 0, 4]})


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "won;climbTime;falls\nWAHR;1,5;2\nFALSCH;20;0\nWAHR;-;4",
        "Playtest of the June build\nBuild,12\n\nwon,climbTime,falls\nWin,1.5,2\nLoss,20,0\nWin,n/a,4\nTotal,21.5,6\n",
        "won,climbTime,falls\nyes,1.5,2\nwon,climbTime,falls\n# crashed,9,9\nFALSE,20,0\nDay two\nyes,,4\nFALSE,,\n",
        ",won,climbTime,falls\n0,True,1.5,2\n1,False,20,0\n2,True,,4\nAverage,0.67,10.75,2",
    ],
)
def test_sheets_as_people_keep_them(read, text):
    assert read(text).table.equals(TABLE)


def test_rows_that_are_left_out_are_named_and_a_skill_level_is_no_summary(read):
    assert "row 5 ('Total')" in repr(read(PLAIN + "Total,21.5,6"))
    assert len(read("skill,falls\naverage,1\nexpert,0\naverage,3\n")) == 3
    assert read("June\nfalls\n1\n2\n").table["falls"].tolist() == [1, 2]


def test_a_loss_with_nothing_else_recorded_is_a_session(read):
    assert read("won,climbTime\nTRUE,3\nFALSE,\nTRUE,5\nFALSE,\n").table["won"].tolist() == [True, False] * 2
    assert len(read("won,climbTime\nTRUE,3\n-,-\nFALSE,\n")) == 2


def test_a_workbook_and_a_frame(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Result", "Time (s)", "Falls"], [True, 1.5, 2], [False, 20, 0], [True, None, 4]):
        book.active.append(row)
    book.create_sheet("Plan").append(["Ask about the rope"])
    book.save(file := tmp_path / "june.xlsx")
    with pytest.raises(wb.SpecError, match="which sheet holds the sessions, of 'Sheet', 'Plan'"):
        wb.observed(file)
    found = wb.observed(file, {"result": "won", "Time (s)": "climbTime", "Falls": "falls"}, sheet="Sheet")
    assert found.table.equals(TABLE) and wb.observed(TABLE).table.equals(TABLE)


@pytest.mark.slow
def test_a_bots_rows_are_labelled_as_generated():
    sessions = wb.observed(wb.simulate(ClimbSpec(), 30, "steady"))
    assert sessions.finding.startswith("30 generated sessions") and sessions.plot().png()
    assert "These sessions are generated: the bot steady played climb." in wb.compare(ClimbSpec(), sessions).notes


def test_columns_meet_metrics_by_name_or_title(read):
    sessions = read("Won,Climb time (s),Number of falls,Route,Covered (%),Fun\n1,3,2,Left,50,4\n0,5,4,,30,5\n")
    result = wb.compare(sessions, ClimbSpec(), bot="steady")
    wanted = {"won": 0.5, "climbTime": 4, "falls": 3, "route=left": 0.5, "route=right": 0, "covered": 0.4}
    assert result.table["a"].to_dict() == wanted
    assert "Not used, as climb has no such metric: Fun." in result.notes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the header is missing"),
        ("1,2\n3,4\n", "the header is missing"),
        ("won,falls\n", "no sessions under it"),
        ("won,won\n1,0\n", "row 1, column B: a second column is called 'won'"),
        ("won,falls\n1,2\n1,2,5\n", "row 3: has more cells than the header"),
        ("won,falls\n1,2\n1,3\n0,lots\n", r"row 4, column B \(falls\): must be a number, not 'lots'"),
        ("won,falls\nyes,2\nno,3\nquit,1\n", r"row 4, column A \(won\): must be yes or no, not 'quit'"),
        ("won,falls\n1,2\n2,3\n", "row 3, won: must be yes or no, not '2'"),
        ("route,falls\nup,2\n", "row 2, route: must be one of left, right, not 'up'"),
        ("covered\n55\n", "row 2, covered: must be a share from 0 to 1"),
        ("fun,kills\n1,2\n", r"none of its columns \(fun and kills\) is a metric of climb"),
        ("won,falls\n1,2\n1,(1)\n", r"row 3, column B \(falls\): '\(1\)' could be a negative number or a remark"),
        ("falls\n(1)\n(2)\n", "could be a negative number or a remark"),
        ("Falls (a),Falls (b)\n1,2\n", "could each be falls"),
    ],
)
def test_bad_sheets_are_refused_by_their_cause(read, text, message):
    with pytest.raises(wb.SpecError, match=message):
        wb.compare(ClimbSpec(), read(text), seeds=10**9)


def test_a_mean_owns_up_to_empty_and_endless_sessions(read):
    result = wb.compare(ClimbSpec(), read("won,climbTime\n1,4\n0,inf\n0,\n1,6\n"), bot="steady")
    assert result.table.loc["climbTime", "b"] == 5 and "no value in 2 of 4 sessions of june.csv" in repr(result)


def test_a_bad_cell_harms_only_its_own_metric(read):
    sessions = read("won,falls\n1,2\n1,3\n0,lots\n")
    assert "row 4, column B (falls)" in sessions.notes[0]
    assert list(wb.compare(ClimbSpec(), sessions, metrics=["won"]).table.index) == ["won"]
    with pytest.raises(wb.SpecError, match="columns: unknown header 'fals'. Did you mean 'falls'"):
        read(PLAIN, {"fals": "falls"})


ROWS = [["won", "climbTime", "falls"], [True, 1.5, 2], [False, 20, 0], [True, None, 4]]


@pytest.mark.parametrize(
    ("rows", "blocks"),
    [
        ([["Spring playtest"], *ROWS], ["A1:C1"]),
        ([[2026], [], *ROWS], ["A1:XFD1"]),
        ([["Result", "Measured"], *ROWS], ["B1:C1"]),
        ([*ROWS[:2], ["Day two"], ROWS[2], [None, "lost"], ROWS[3]], ["A3:C3", "B5:C5"]),
        ([*ROWS, ["All", "=AVERAGE(B2:B4)", "=SUM(C$2:C$4)"]], []),
    ],
)
def test_merged_titles_and_dividers_and_sums_are_no_sessions(read, rows, blocks):
    assert read(workbook({"S": rows}, lambda book: [*map(book["S"].merge_cells, blocks)])).table.equals(TABLE)


@pytest.mark.parametrize("tick", ["x", "✓"])
def test_among_ticks_an_empty_cell_is_a_no(read, tick):
    assert read(f"won,climbTime,falls\n{tick},1.5,2\n,20,0\n{tick.upper()},,4\n").table.equals(TABLE)


def test_a_wide_export(read):
    header = ",".join(["won", *(f"deck_{n}" for n in range(1400))])
    sessions = read(header + "".join(f"\nyes{f',{n}' * 1400}" for n in range(3)))
    assert sessions.table.shape == (3, 1401) and sessions.table["deck_1399"].tolist() == [0, 1, 2]
