import math
import random
from itertools import pairwise, product

import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path

import workbench as wb
from workbench import kit
from workbench.game.fingerprint import rules_fingerprint

GRIDS = {
    "square": kit.SquareGrid(6, 4),
    "diagonals": kit.SquareGrid(4, 5, diagonals=True),
    "hexagon": kit.HexGrid(radius=3),
    "hex rows": kit.HexGrid(5, 6),
}
each_grid = pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)


def steps_between(grid, blocked=()):
    """From the drawing alone: cells are a step apart if they touch."""
    reach = 1.5 if getattr(grid, "diagonals", False) else 1.01
    touch = [[math.dist(grid.centre(a), grid.centre(b)) < reach for b in grid.cells] for a in grid.cells]
    return shortest_path(np.array(touch, float) * [cell not in blocked for cell in grid.cells])


def test_cells_are_numbered_and_named_in_reading_order():
    hexagon = GRIDS["hexagon"]
    assert (len(hexagon), hexagon.cell(3, 3), hexagon.name(18), hexagon.name(36)) == (37, 18, "d4", "d7")
    assert hexagon.neighbours(18) == (11, 12, 17, 19, 24, 25)
    assert GRIDS["hex rows"].neighbours(5) == (0, 1, 6, 10, 11)
    assert (hexagon.width, hexagon.centre(18, 10, 100)[0]) == (7, 135)
    assert kit.SquareGrid(30, 1).name(27) == "ab1"


@each_grid
def test_distances_ranges_and_walks_match_a_search_of_the_drawing(grid):
    blocked = random.Random(1).sample(grid.cells, len(grid) // 3)
    free, around = steps_between(grid), steps_between(grid, blocked)
    for a in grid.cells:
        assert [grid.distance(a, b) for b in grid.cells] == list(free[a])
        assert grid.within(a, 2) == list(np.flatnonzero(free[a] <= 2))
        assert sorted(grid.reachable(a, 3, blocked)) == list(np.flatnonzero(around[a] <= 3))
        for b in set(grid.cells) - set(blocked):
            path = grid.path(a, b, blocked)
            assert (len(path) or math.inf) == around[a, b] + 1
            assert all(free[c, d] == 1 and d not in blocked for c, d in pairwise(path))
            assert not path or (path[0], path[-1]) == (a, b)


def test_a_path_may_end_on_a_blocked_cell_but_not_cross_one():
    row = kit.SquareGrid(4, 1)
    assert (row.path(0, 2, {0, 2}), row.path(0, 3, {2}), row.path(1, 1)) == ([0, 1, 2], [], [1])


@each_grid
def test_sight_is_mutual_and_only_cells_on_the_line_block_it(grid):
    for a, b, wall in product(grid.cells, grid.cells, grid.cells[::3]):
        assert grid.sees(a, b, [wall]) == grid.sees(b, a, [wall])
        if not grid.sees(a, b, [wall]):
            (ax, ay), (bx, by), (x, y) = map(grid.centre, (a, b, wall))
            assert wall not in (a, b)
            assert abs((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / math.dist((ax, ay), (bx, by)) < 0.51


def test_a_line_between_two_cells_needs_one_to_be_free():
    hexagon, square = GRIDS["hexagon"], GRIDS["square"]
    assert [hexagon.sees(18, 6, walls) for walls in ([11], [12], [11, 12])] == [True, True, False]
    assert [square.sees(0, 8, walls) for walls in ([1], [7], [1, 7])] == [True, True, False]
    assert not hexagon.sees(15, 21, [19]) and not square.sees(0, 21, [14])


@each_grid
def test_a_click_lands_in_the_cell_with_the_nearest_centre(grid):
    picture = kit.Picture(400, 400, "", regions=[kit.Region.inside(grid.outline(n, 40), n) for n in grid.cells])
    chance = random.Random(1)
    for _ in range(300):
        point = chance.uniform(0, 40 * grid.width), chance.uniform(0, 40 * grid.height)
        gap, nearest = min((math.dist(point, grid.centre(n, 40)), n) for n in grid.cells)
        region = picture.region_at(*point)
        assert region.value == nearest if region else gap > 20


def test_mistakes_are_named():
    with pytest.raises(IndexError, match="no cell -1: its cells are 0 to 36"):
        GRIDS["hexagon"].distance(-1, 3)
    with pytest.raises(IndexError, match="no cell in column 4 of row 0"):
        GRIDS["hexagon"].cell(4, 0)
    with pytest.raises(wb.SpecError, match=r"HexGrid\(radius=3\)"):
        kit.HexGrid(3)
    with pytest.raises(wb.SpecError, match="columns"):
        kit.SquareGrid(10**9, 2)
    with pytest.raises(TypeError, match="generator"):
        GRIDS["square"].reachable(0, 2, (n for n in (1, 2)))


FLOOR = kit.SquareGrid(7, 6)


class StrollSpec(kit.Spec):
    game: str = "stroll"


class StrollState(kit.State):
    at: int
    total: int
    walls: kit.Pile = kit.pile(12)


def survey(grid, at, to, walls):
    walks = sum(grid.reachable(at, 2, walls)) + sum(grid.path(at, to, {*walls})) + len(grid.path(at, to))
    places = grid.cell(grid.column(to), grid.row(to)) + len(grid) + len(grid.cells) + sum(grid.neighbours(at))
    return walks + places + sum(grid.within(at, 2)) + grid.distance(at, to) + 1000 * grid.sees(at, to, list(walls))


class Stroll(kit.TurnGame):
    spec_type, state_type = StrollSpec, StrollState
    grid = kit.HexGrid(radius=3)

    def moves(self, spec):
        return [self.grid.name(cell) for cell in self.grid.cells]

    def apply(self, spec, s, move, rng):
        s.total += survey(self.grid, s.at, move, s.walls) + survey(FLOOR, s.at, move, s.walls)
        s.walls.append(s.at)
        s.at = move

    def over(self, spec, s):
        return len(s.walls) == 12

    def score(self, spec, s, player):
        return s.total


def test_rules_that_use_a_grid_compile(monkeypatch):
    compiled = wb.simulate(StrollSpec(), 40, "random")
    monkeypatch.setattr(Stroll, "compiled", False)
    plain = wb.simulate(StrollSpec(), 40, "random")
    assert compiled.attrs["compiled"] and not plain.attrs["compiled"]
    assert list(compiled["score_0"]) == list(plain["score_0"])


def test_another_grid_is_other_rules(monkeypatch):
    prints = set()
    for grid in (*GRIDS.values(), kit.SquareGrid(4, 5), kit.HexGrid(radius=3)):
        monkeypatch.setattr(Stroll, "grid", grid)
        prints.add(rules_fingerprint(Stroll()))
    assert len(prints) == 5
