"""A text file's bytes as text."""

import re

import chardet

from workbench.base.errors import SpecError, brief
from workbench.tables.files.formats import refuse_other_bytes, refuse_other_text

# Chosen: Unicode, and the commonest code pages of Windows. With rarer ones, more short files are mistaken.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("gb18030", "big5", "cp932", "cp949", *(f"cp{page}" for page in range(1250, 1257))),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")


def decoded(file: str, content: bytes, encoding: str | None) -> str:
    """In `encoding`, or else in the one that chardet finds."""
    refuse_other_bytes(file, content)
    encoding = encoding or chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)["encoding"]
    if not encoding:
        raise SpecError(f"{file}: is neither a text file nor a workbook, or has control codes. Save it as CSV or XLSX")
    try:
        # DOS programs end a file with Ctrl-Z.
        text = content.decode(encoding).lstrip("\ufeff").removesuffix("\x1a")
    except (LookupError, TypeError):
        raise SpecError(f"encoding: {brief(encoding)} is not the name of one, such as 'utf-8' or 'gbk'") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise SpecError(f"{file}: line {line} is not {encoding} text. Save the file as CSV UTF-8, or XLSX") from None
    refuse_other_text(file, text[:20_000])
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise SpecError(f"{file}: line {line} holds the control code {control[0]!r}. A table must be plain text")
    return text
