"""The editor in JupyterLab: uploads, downloads, refusals, and its look once the kernel is gone."""

import re
import zipfile

import openpyxl
from playwright.sync_api import expect

import workbench as wb
from tests.browser.lab import PATIENCE, until


def test_tables_go_out_and_in_and_trouble_shows_where_it_is_seen(lab, tmp_path):
    with lab.notebook('import workbench as wb\nplay = wb.play(wb.load("cards"))\nplay') as notebook:
        notebook.run_all()
        page = notebook.page
        for kind in ("CSV", "XLSX"):
            with page.expect_download() as download:
                notebook.button(f"↓ {kind}").click()
            assert download.value.suggested_filename == f"ashdeck-cards.{kind.lower()}"
        download.value.save_as(path := tmp_path / "deck.xlsx")
        for name, damage, shown in [
            ("heavy", "lots", "sheet 'cards', row 3, column E (damage): must be a whole number, not 'lots'"),
            ("<img src=x>$a$", 20, "deck.xlsx changed:cards: added <img src=x>$a$"),
        ]:
            book = openpyxl.load_workbook(path)
            book["cards"]["A3"], book["cards"]["E3"] = name, damage
            book.save(path)
            notebook.upload(path)
            expect(page.locator(".wb-panel")).to_contain_text(shown, timeout=60_000)
        assert notebook.evaluate("play.spec.cards[1].damage") == 20
        expect(page.locator(".wb-panel img, .wb-panel mjx-container")).to_have_count(0)

        (own := tmp_path / "own.csv").write_bytes(b"Name,In deck,Cost\nPoke,7,1\n")
        notebook.upload(own)
        page.locator(".wb-columns").get_by_label("In deck").select_option(label="count")
        notebook.button("Read again").click()
        expect(page.locator(".wb-tables")).to_contain_text("own.csv changed:cards: added Poke", timeout=60_000)
        assert notebook.evaluate("play.spec.deck_size") == 7

        notebook.field("Table").select_option(label="all tables")
        expect(notebook.button("↓ CSV")).to_be_disabled(timeout=60_000)

        notebook.type_into_slider("playerHp", -5)
        refusal = page.locator(".wb-editor").get_by_role("alert")
        expect(refusal).to_have_text(re.compile("playerHp: .* not -5$"), timeout=60_000)
        above, below = (notebook.slider(name).bounding_box()["y"] for name in ("playerHp", "energyMax"))
        assert above < refusal.bounding_box()["y"] < below

        notebook.restart_kernel()
        page.wait_for_selector(".wb-panel.jupyter-widgets-disconnected")
        marks = page.locator(".jupyter-widgets-disconnected").evaluate_all(
            """all => all.map((widget) => getComputedStyle(widget, "::before"))
                .filter((mark) => mark.display != "none").map((mark) => mark.content)"""
        )
        assert len(marks) == 1 and "Run the cells again" in marks[0]


def test_a_large_upload_arrives_and_a_larger_one_is_refused(lab, tmp_path):
    with lab.notebook('import workbench as wb\nplay = wb.play(wb.load("farm"))\nplay') as notebook:
        notebook.run_all()
        page = notebook.page

        def upload(path, shown):
            notebook.upload(path)
            expect(page.locator(".wb-tables")).to_contain_text(shown, timeout=PATIENCE * 1000)

        with (huge := tmp_path / "huge.csv").open("wb") as file:
            file.truncate(50_000_001)
        upload(huge, "huge.csv: the file is larger than the limit")

        farm = wb.load("farm")
        book = farm.change({"seasons.winter.crop_factor": 0.5}).save_tables(tmp_path / "all.xlsx")
        with zipfile.ZipFile(book, "a") as parts:
            parts.writestr("xl/media/photo.bin", bytes(11_000_000), zipfile.ZIP_STORED)
        upload(book, "all.xlsx changed:seasons.winter.crop_factor")

        notebook.field("Table").select_option(label="targets")
        farm.change({"targets.fewest-partners.metric": "fewest"}).save_table("targets", tmp_path / "targets.csv")
        upload(tmp_path / "targets.csv", "(metric): unknown metric 'fewest'")

        notebook.open_group("economy")
        notebook.type_into_slider("ribbon_coins", 1_234_567_890_123)
        until(lambda: notebook.evaluate("play.spec.economy.ribbon_coins") == 1_234_567_890_123)
        boxes = page.locator(".wb-parameter input[type=number]")
        until(lambda: boxes.evaluate_all("all => all.every((box) => box.scrollWidth <= box.clientWidth)"))
