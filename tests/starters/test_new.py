"""`workbench new`, on every starter."""

import ast
import json
import re
from pathlib import Path

import pytest

import workbench as wb
from workbench import kit
from workbench.cli import main
from workbench.game.registry import register_kept
from workbench.starters.copying import starters, summary_of


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with register_kept():
        yield


def written():
    return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.slow
@pytest.mark.parametrize("starter", starters())
def test_a_new_game_is_compiled_and_passes_the_check(starter):
    assert main(["new", "mine", "--from", starter]) == 0
    game = wb.load_game("mine.py")
    assert wb.simulate(wb.load("mine"), seeds=20).attrs["compiled"]
    assert wb.check_game(type(game), seeds=1).problems == ()


@pytest.mark.parametrize("starter", starters())
def test_a_copy_names_only_its_own_files_and_game(starter):
    main(["new", "mine", "--from", starter])
    cells = json.loads(Path("mine.ipynb").read_bytes())["cells"]
    code, notebook = Path("mine.py").read_text(encoding="utf-8"), "".join("".join(cell["source"]) for cell in cells)
    assert 'wb.load_game("mine.py")' in notebook and set(re.findall(r'wb\.load\("([\w-]+)"', notebook)) == {"mine"}
    assert set(re.findall(r'read_table\("(.+?)"', code)) == {name for name in written() if name.endswith(".csv")}
    assert not re.search(rf"game\.py|notebook\.ipynb|workbench \w+ {starter}\b", code + notebook)
    assert not any(cell.get("outputs") for cell in cells)


@pytest.mark.parametrize("folder", starters().values(), ids=starters())
def test_a_starter_uses_only_the_kit(folder):
    tree = ast.parse((folder / "game.py").read_bytes())
    imports = [ast.unparse(node) for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert [line for line in imports if "workbench" in line] == ["from workbench import kit"]
    assert 0 < len(summary_of(folder)) <= 96  # with its name, it fits a line of 120


def test_an_edit_to_the_table_reaches_the_game_from_any_folder():
    main(["new", "mine", "--from", "dice", "--into", "my games"])
    Path("my games/mine-faces.csv").write_text("id,sides,points\nfive,1,5\n", encoding="utf-8")
    wb.load_game("my games/mine.py")
    play = wb.play(wb.load("mine"))
    play.act("roll")
    assert play.snapshot()["pot"] == 3 * 5


def test_a_bad_cell_is_named_by_its_file_and_row():
    main(["new", "mine", "--from", "dice"])
    Path("mine-faces.csv").write_text("id,sides\ncoin,3\ngem,lots\n", encoding="utf-8")
    with pytest.raises(wb.SpecError, match=r"mine-faces\.csv: .*3.*lots"):
        wb.load_game("mine.py")


def test_read_table_says_what_it_takes():
    with pytest.raises(wb.SpecError, match="a path, and then a kit.Model"):
        kit.read_table(kit.Model, "cards.csv")


@pytest.mark.parametrize("existing", ["mine.py", "mine.ipynb", "mine-faces.csv"])
def test_nothing_is_written_if_any_file_exists(existing, capsys):
    Path(existing).write_bytes(b"my work")
    assert main(["new", "mine", "--from", "dice"]) == 2
    assert f"{existing} already exists" in capsys.readouterr().err
    assert written() == {existing: b"my work"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *(([name, "--from", "dice"], "cannot name a game") for name in ("", "my game", "a/b", "a.py", "7up", "x" * 41)),
        *(([name, "--from", "dice"], "would hide") for name in ("random", "numpy", "workbench")),
        (["cards", "--from", "dice"], "shipped spec"),
        (["NUL", "--from", "dice"], "Windows"),
        (["mine", "--from", "dise"], "Did you mean 'dice'?"),
        (["mine", "--from", "connect4"], "Did you mean 'connect-four'?"),
        (["mine"], "Push your luck"),
    ],
)
def test_a_bad_request_is_refused(arguments, message, capsys):
    assert main(["new", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert written() == {}
