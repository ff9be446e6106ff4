"""Files as people save them, made without the code under test."""

import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest

import workbench as wb

CARDS, FARM, RACER = wb.load("cards"), wb.load("farm"), wb.load("racer")
SAMPLES = Path(__file__).with_name("samples")


def load(tmp_path, spec, table, content, name="mine.csv", **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return spec.with_table(table, tmp_path / name, **options)


def refusal(tmp_path, spec, table, content, name="mine.csv", **options):
    """The message, from the file's name on."""
    with pytest.raises(wb.SpecError) as raised:
        load(tmp_path, spec, table, content, name, **options)
    assert str(raised.value).startswith(str(tmp_path / name))
    return str(raised.value).removeprefix(str(tmp_path))[1:]


def workbook(sheets, edit=lambda book: None, stored=None, recalculate=False):
    """`stored` gives formulas the values that a spreadsheet would have kept for them."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.calculation.fullCalcOnLoad = recalculate
    edit(book)
    plain, patched = io.BytesIO(), io.BytesIO()
    book.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(patched, "w") as target:
        for name in source.namelist():
            text = source.read(name).decode()
            for formula, value in (stored or {}).items():
                kind = ' t="str"' * isinstance(value, str)
                cell = f"{kind}><f>{formula[1:]}</f><v>{value}</v>"
                text = re.sub(rf"><f>{re.escape(formula[1:])}</f><v ?(/>|></v>)", cell, text)
            target.writestr(name, text)
    return patched.getvalue()


def archive(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as target:
        for name, content in members.items():
            target.writestr(name, content)
    return packed.getvalue()


def with_markup(content, old, new):
    """The workbook with `old` replaced in all of its parts."""
    source = zipfile.ZipFile(io.BytesIO(content))
    members = {name: source.read(name) for name in source.namelist()}
    assert any(old.encode() in markup for markup in members.values())
    return archive({name: markup.replace(old.encode(), new.encode()) for name, markup in members.items()})
