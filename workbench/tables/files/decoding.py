"""A text file's bytes as text."""

import chardet

from workbench.base.errors import SpecError, brief
from workbench.tables.files.sheet import not_a_table

# Chosen: Unicode, and the commonest code pages of Windows. With rarer ones, more short files are mistaken.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("gb18030", "big5", "cp932", "cp949", *(f"cp{page}" for page in range(1250, 1257))),
)


def decoded(file: str, content: bytes, encoding: str | None) -> str:
    """In `encoding`, or else in the one that chardet finds."""
    encoding = encoding or chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)["encoding"]
    if not encoding:
        raise not_a_table(file)
    try:
        return content.decode(encoding)
    except (LookupError, TypeError):
        raise SpecError(f"encoding: {brief(encoding)} is not the name of one, such as 'utf-8' or 'gbk'") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise not_a_table(file, f"line {line} is not {encoding} text") from None
