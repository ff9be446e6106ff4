"""Files that are known but not read. Each is named, with what to save it as."""

import re
from zipfile import ZipFile

from workbench.base.errors import SpecError

_SAVE = "Save it as XLSX or CSV"
_COPY = "Copy the table into a spreadsheet, and save that as XLSX or CSV"
_UNPACK = "Unpack it, and import the file inside"
_PANDAS = "Save it as CSV, or read it with pandas and import the DataFrame"

_BY_BYTES = {
    rb"\xd0\xcf\x11\xe0": "an old XLS file, or has a password. Save it as plain XLSX or CSV",
    rb"%PDF-": f"a PDF document. {_COPY}",
    rb"\{\\rtf": f"an RTF document. {_COPY}",
    rb"PAR1\x15": f"a Parquet file. {_PANDAS}",
    rb"ARROW1\0": f"a Feather file. {_PANDAS}",
    rb"SQLite format 3\0": f"an SQLite database. {_PANDAS}",
    rb"\x1f\x8b": "a gzip archive, or a Gnumeric workbook. Unpack it, or save it as XLSX or CSV",
    rb"7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY": f"a compressed archive. {_UNPACK}",
    rb"ID;P\w*(;[NE])*\r?\n[A-Z];": f"a SYLK file. {_SAVE}",
    rb"TABLE\r?\n0,1\r?\n": f"a DIF file. {_SAVE}",
}
_BY_TEXT = {
    r"<.*opendocument\.spreadsheet|<.*<office:document\b": "a flat ODS file (FODS). Save it as ODS, XLSX or CSV",
    r"<.*<(\w+:)?Workbook\b.*schemas-microsoft-com:office:spreadsheet": f"an Excel 2003 XML file. {_SAVE}",
    r"(<.*)?<(?i:!doctype html|html|table)\b": f"a web page (HTML). Open it in a spreadsheet. {_SAVE}",
    r"(<.*)?<gpx\b": "a GPX route, not a table. Only the racer's track can be read from one",
    r"(<.*)?<kml\b": "a KML map. Save a track as GeoJSON or GPX, and a table as XLSX or CSV",
    r"<\?xml\b": f"an XML file. {_SAVE}",
    r'\{.*"doc_id"': "only a link to a Google sheet. Download the sheet as XLSX or CSV",
    r'\{.*"coordinates"\s*:': "a GeoJSON map, not a table. Only the racer's track can be read from one",
    r'\{\s*"[^"\n]*"\s*:|\[\s*[\[{]': f"a JSON file. {_PANDAS}",
}
_BY_MEMBER = {
    r"xl/workbook\.bin": f"a binary Excel workbook (XLSB). {_SAVE}",
    r"Index/Document\.iwa|(.*/)?Index\.zip": "an Apple Numbers file. Export it as XLSX or CSV",
    r"word/document\.xml": f"a Word document. {_COPY}",
    r"ppt/presentation\.xml": f"a PowerPoint file. {_COPY}",
    r"doc\.kml": "a KMZ map. Save a track as GeoJSON or GPX, and a table as XLSX or CSV",
}


def refuse_other_bytes(file: str, content: bytes) -> None:
    for mark, what in _BY_BYTES.items():
        if re.match(mark, content):
            raise SpecError(f"{file}: is {what}")


def refuse_other_text(file: str, opening: str) -> None:
    for mark, what in _BY_TEXT.items():
        if re.match(mark, opening.lstrip(), re.DOTALL):
            raise SpecError(f"{file}: is {what}")


def refuse_other_archive(file: str, archive: ZipFile) -> None:
    names = archive.namelist()
    for mark, what in _BY_MEMBER.items():
        if any(re.fullmatch(mark, name) for name in names):
            raise SpecError(f"{file}: is {what}")
    if is_ods(archive):
        manifest = archive.read("META-INF/manifest.xml") if "META-INF/manifest.xml" in names else b""
        if b"encryption-data" in manifest:
            raise SpecError(f"{file}: has a password. Save it without one")
    elif "content.xml" in names:
        raise SpecError(f"{file}: is an OpenDocument file, but no spreadsheet. {_COPY}")
    elif not any(name.lower().endswith(".rels") or name.startswith("xl/") for name in names):
        raise SpecError(f"{file}: is a ZIP archive, not a workbook. {_UNPACK}")


def is_ods(archive: ZipFile) -> bool:
    return "mimetype" in archive.namelist() and b"opendocument.spreadsheet" in archive.read("mimetype")
