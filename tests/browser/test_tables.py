"""The editor's upload and download buttons, in JupyterLab."""

import openpyxl
from playwright.sync_api import expect


def test_a_table_is_downloaded_edited_and_uploaded(lab, tmp_path):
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
            with page.expect_file_chooser() as chooser:
                page.locator(".wb-tables .widget-upload").click()
            chooser.value.set_files(path)
            expect(page.locator(".wb-panel")).to_contain_text(shown, timeout=60_000)
        assert notebook.evaluate("play.spec.cards[1].damage") == 20
        expect(page.locator(".wb-panel img, .wb-panel mjx-container")).to_have_count(0)
