import re
import shutil
import subprocess

import pytest
from PIL import Image

from tests.legibility import unreadable, words
from tests.programs import require
from workbench import kit
from workbench.cli import main
from workbench.draw.faces import face
from workbench.game.registry import register_kept

GAME = """
from workbench import kit

class Card(kit.Model):
    id: kit.Id
    count: int
    cost: int = 1
    gold: int = 0
    text: str = ""

class PaperSpec(kit.Spec):
    game: str = "paper"
    cards: kit.Table[Card] = (
        Card(id="imp", count=7, gold=2), Card(id="$ogre$", count=3, text="Hm…"), Card(id="elf", count=0)
    )

class PaperState(kit.State):
    turn: int

class Paper(kit.TurnGame):
    spec_type, state_type = PaperSpec, PaperState
    def moves(self, spec): return ["go"]
    def apply(self, spec, s, move, rng): s.turn += 1
    def over(self, spec, s): return s.turn > 0
    def score(self, spec, s, player): return 0
"""


@pytest.fixture
def printed(tmp_path, capsys):
    def run(*options, more=""):
        (tmp_path / "game.py").write_text(GAME + more, encoding="utf-8")
        code = main(["print", "cards", f"--game={tmp_path}/game.py", f"--out={tmp_path}/deck.pdf", *options])
        return code, *capsys.readouterr()

    with register_kept():
        yield run


def test_each_copy_is_printed_at_poker_size(printed, tmp_path):
    code, out, warnings = printed("--paper=letter")
    assert (code, warnings) == (0, "warning: left out, with no copies: elf\n")
    assert re.findall(rb"/MediaBox \[ 0 0 (\d+) (\d+) ", (tmp_path / "deck.pdf").read_bytes()) == [(b"612", b"792")] * 2
    assert "width 6, height 2 and number 10" in out
    assert Image.open(tmp_path / "deck-sheet-1.png").size == (6 * 405, 2 * 567)
    reader = require(shutil.which("pdftotext"), "this test needs pdftotext, from Poppler")
    boxes = subprocess.run([reader, "-bbox", tmp_path / "deck.pdf", "-"], capture_output=True, text=True)
    found = re.findall(r'xMin="(.*?)" yMin="(.*?)".*>(.*)</word>', boxes.stdout)
    assert [word for *_, word in found].count("$ogre$") == 3
    imps = [(float(x), float(y)) for x, y, word in found if word == "imp"]
    left, top = min(imps)
    assert sorted((round(y - top) / 72, round(x - left) / 72) for x, y in imps) == [
        (3.5 * (n // 3), 2.5 * (n % 3)) for n in range(7)
    ]


def test_words_that_cannot_be_printed_are_reported(printed):
    _, _, warnings = printed("--set", "cards.imp.text=" + "far too long " * 200, "--set", "cards.$ogre$.text=a\ue123")
    assert "cards.imp: its words do not fit" in warnings and "cards.$ogre$: no font here has '\\ue123'" in warnings


def test_a_game_may_draw_its_own_faces(printed, tmp_path):
    printed(more="    def card_face(self, spec, row, w, h): return [kit.Rect(0, 0, w, h, fill='#ff0000')]")
    assert Image.open(tmp_path / "deck-sheet-1.png").getpixel((200, 280)) == (255, 0, 0)
    code, _, error = printed(more="    def card_face(self, spec, row, w, h): pass")
    assert code == 2 and "Paper.card_face must return a list of shapes, not None" in error


def test_too_many_cards_are_refused(printed, tmp_path):
    code, _, error = printed("--set", "cards.imp.count=1000000000")
    assert code == 2 and "has 1,000,000,003 cards" in error and not (tmp_path / "deck.pdf").exists()


class Spell(kit.Model):
    id: kit.Id = "bolt"
    name: str = "Chain Lightning"
    count: int = 4
    cost: int = 12
    fireDamage: float = 2.5
    block: int = 0
    is_fast: bool = True
    text: str = "Hit a foe, and then the next. 然后抽一张牌。"


@pytest.mark.parametrize("size", [(166, 238), (90, 112), (90, 68), (56, 80), (84, 40), (60, 18)])
def test_a_face_can_be_read_at_any_size(size):
    picture = kit.Picture(*size, "", face(Spell(), "#203040", *size))
    assert unreadable(picture) == []
    if size[1] > 100:
        shown = "".join(text.text for text in words(picture)).replace(" ", "")
        assert shown.replace(",isfast", "isfast") == f"12ChainLightningfiredamage2.5isfast{Spell().text}".replace(
            " ", ""
        )
