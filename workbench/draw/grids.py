"""Square and hex grids. The methods that rules call keep to the Python that compiles."""

from collections.abc import Collection, Sequence
from math import cos, pi, sin, sqrt
from string import ascii_lowercase

from workbench.base.errors import SpecError, check_count
from workbench.draw.shapes import Point, placed

_LONGEST_SIDE = 64  # chosen
_NUDGE = 1e-6  # decides on which side a line passes, where it runs exactly between two cells
_HEX_HEIGHT = 2 / sqrt(3)


class Grid:
    """Its `cells` are whole numbers from 0, in reading order. `blocked` is a list, a pile or a set of cells."""

    _corners: Sequence[Point]

    def __init__(self, places: Sequence[tuple[int, int]]) -> None:
        """`places` are the cells' (x, y), along axes in which a step is the same wherever it is taken."""
        self.cells = range(len(places))
        self._count = len(places)
        left = min(x for x, _ in places)
        self._xs, self._ys = tuple(x - left for x, _ in places), tuple(y for _, y in places)
        self._across, self._down = max(self._xs) + 1, max(self._ys) + 1
        numbers = {(x - left, y): cell for cell, (x, y) in enumerate(places)}
        self._cell_at = tuple(numbers.get((x, y), -1) for y in range(self._down) for x in range(self._across))
        self._row_starts = (*(self._ys.index(y) for y in range(self._down)), self._count)
        steps = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if self._length(dx, dy) == 1]
        self._neighbours = tuple(
            tuple(numbers[x + dx, y + dy] for dx, dy in steps if (x + dx, y + dy) in numbers) for x, y in numbers
        )
        middles = [self._middle(x, y) for x, y in numbers]
        half_height, first = max(y for _, y in self._corners), min(x for x, _ in middles)
        self._centres = [(x - first + 0.5, y + half_height) for x, y in middles]
        self.width, self.height = max(x for x, _ in self._centres) + 0.5, self._centres[-1][1] + half_height
        """Of its drawing, in widths of a cell."""

    def __len__(self) -> int:
        return self._count

    def cell(self, column: int, row: int) -> int:
        """Both count from 0, from the top left. A column counts the cells of its own row."""
        if not (0 <= row < self._down and 0 <= column < self._row_starts[row + 1] - self._row_starts[row]):
            raise IndexError(f"the grid has no cell in column {column} of row {row}")
        return self._row_starts[row] + column

    def row(self, cell: int) -> int:
        return self._ys[self._checked(cell)]

    def column(self, cell: int) -> int:
        return cell - self._row_starts[self.row(cell)]

    def neighbours(self, cell: int) -> Sequence[int]:
        return self._neighbours[self._checked(cell)]

    def distance(self, start: int, end: int) -> int:
        """In steps, if nothing is in the way."""
        start, end = self._checked(start), self._checked(end)
        return self._length(self._xs[end] - self._xs[start], self._ys[end] - self._ys[start])

    def within(self, cell: int, steps: int) -> list[int]:
        """The cells at that distance or less, in order, `cell` among them."""
        row, x = self.row(cell), self._xs[cell]
        found = []
        for y in range(max(0, row - steps), min(self._down, row + steps + 1)):
            for other in range(self._row_starts[y], self._row_starts[y + 1]):
                if self._length(self._xs[other] - x, y - row) <= steps:
                    found.append(other)
        return found

    def reachable(self, start: int, steps: int, blocked: Collection[int] = ()) -> list[int]:
        """Where a walk of at most `steps` can end, nearest first. It begins with `start`, even if that is blocked."""
        return self._walk(start, -1, steps, blocked)[0]

    def path(self, start: int, end: int, blocked: Collection[int] = ()) -> list[int]:
        """A shortest walk, with both its ends, which may be blocked. It is empty if there is none."""
        came_from = self._walk(self._checked(end), self._checked(start), self._count, blocked)[1]
        if came_from[start] < 0:
            return []
        cells = [start]
        while cells[-1] != end:
            cells.append(came_from[cells[-1]])
        return cells

    def sees(self, start: int, end: int, blocked: Collection[int] = ()) -> bool:
        """Whether no cell between the two is blocked. A line that runs between two cells needs only one to be free."""
        start, end = self._checked(start), self._checked(end)
        return not len(blocked) or self._is_clear(start, end, blocked, 1) or self._is_clear(start, end, blocked, -1)

    def name(self, cell: int) -> str:
        """Such as "c2": the third cell of the second row."""
        high, low = divmod(self.column(cell), 26)
        return f"{ascii_lowercase[high - 1] if high else ''}{ascii_lowercase[low]}{self.row(cell) + 1}"

    def centre(self, cell: int, size: float = 1, x: float = 0, y: float = 0) -> Point:
        """In a drawing whose cells are `size` wide, and whose top left is at (x, y)."""
        return placed([self._centres[self._checked(cell)]], x, y, size)[0]

    def outline(self, cell: int, size: float = 1, x: float = 0, y: float = 0) -> list[Point]:
        """For a `Polygon`, or for `Region.inside`. The arguments are those of `centre`."""
        return placed(self._corners, *self.centre(cell, size, x, y), size)

    def _checked(self, cell: int) -> int:
        if not 0 <= cell < self._count:
            raise IndexError(f"the grid has no cell {cell}: its cells are 0 to {self._count - 1}")
        return cell

    def _walk(self, start: int, goal: int, steps: int, blocked: Collection[int]) -> tuple[list[int], list[int]]:
        """The cells in the order found, and for each the one before it, or -1."""
        found, came_from, done = [self._checked(start)], [-1] * self._count, 0
        came_from[start] = start
        has_blocked = len(blocked) > 0  # which also refuses a generator, since `in` would use it up
        while steps > 0 and done < len(found) and (goal < 0 or came_from[goal] < 0):
            ring = len(found)
            for index in range(done, ring):
                for cell in self._neighbours[found[index]]:
                    if came_from[cell] < 0 and (cell == goal or not (has_blocked and cell in blocked)):
                        came_from[cell] = found[index]
                        found.append(cell)
            steps, done = steps - 1, ring
        return found, came_from

    def _is_clear(self, start: int, end: int, blocked: Collection[int], side: int) -> bool:
        x, y = self._xs[start], self._ys[start]
        dx, dy = self._xs[end] - x, self._ys[end] - y
        stops = self._stops(dx, dy)
        for stop in range(1, stops):
            column, row = self._nearest(
                x + dx * stop / stops + side * _NUDGE, y + dy * stop / stops + 2 * side * _NUDGE
            )
            cell = self._cell_at[row * self._across + column] if 0 <= column < self._across else -1
            if cell < 0 or cell in blocked:
                return False
        return True

    def _length(self, dx: int, dy: int) -> int:
        raise NotImplementedError

    def _stops(self, dx: int, dy: int) -> int:
        """How many cells a straight line of that extent enters."""
        return self._length(dx, dy)

    def _nearest(self, x: float, y: float) -> tuple[int, int]:
        return round(x), round(y)

    def _middle(self, x: int, y: int) -> Point:
        return x, y


class SquareGrid(Grid):
    """A step goes to a side, or with `diagonals` to a corner too."""

    _corners = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))

    def __init__(self, columns: int, rows: int, *, diagonals: bool = False) -> None:
        self.diagonals = bool(diagonals)
        super().__init__(_rectangle("SquareGrid", columns, rows))

    def _length(self, dx: int, dy: int) -> int:
        return max(abs(dx), abs(dy)) if self.diagonals else abs(dx) + abs(dy)

    def _stops(self, dx: int, dy: int) -> int:
        return max(abs(dx), abs(dy))


class HexGrid(Grid):
    """`HexGrid(radius=3)` is a hexagon of 37 cells. In `HexGrid(columns, rows)`, odd rows are set to the right."""

    _corners = tuple((sin(n * pi / 3) * _HEX_HEIGHT / 2, -cos(n * pi / 3) * _HEX_HEIGHT / 2) for n in range(6))

    def __init__(self, columns: int | None = None, rows: int | None = None, *, radius: int | None = None) -> None:
        if radius is None and columns is not None and rows is not None:
            super().__init__([(x - y // 2, y) for x, y in _rectangle("HexGrid", columns, rows)])
        elif radius is not None and columns is None and rows is None:
            span = range(-check_count("HexGrid: radius", radius, 0, _LONGEST_SIDE // 2), radius + 1)
            super().__init__([(x, y + radius) for y in span for x in span if abs(x + y) <= radius])
        else:
            raise SpecError("a hex grid is kit.HexGrid(radius=3), or kit.HexGrid(columns, rows)")

    def _length(self, dx: int, dy: int) -> int:
        return max(abs(dx), abs(dy), abs(dx + dy))

    def _nearest(self, x: float, y: float) -> tuple[int, int]:
        column, row, third = round(x), round(y), round(x + y)
        off_x, off_y, off_third = abs(column - x), abs(row - y), abs(third - x - y)
        if off_x > off_y and off_x > off_third:
            return third - row, row
        return (column, third - column) if off_y > off_third else (column, row)

    def _middle(self, x: int, y: int) -> Point:
        return x + y / 2, y * 0.75 * _HEX_HEIGHT


def _rectangle(kind: str, columns: int, rows: int) -> list[tuple[int, int]]:
    columns = check_count(f"{kind}: columns", columns, 1, _LONGEST_SIDE)
    return [(x, y) for y in range(check_count(f"{kind}: rows", rows, 1, _LONGEST_SIDE)) for x in range(columns)]
