"""Telling a text file's encoding from its bytes. If two are both likely, an error asks the user to name one."""

import codecs
import re

from workbench.core.errors import SpecError, brief
from workbench.tables.formats import refuse_other_bytes, refuse_other_text

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
_PUNCTUATION = frozenset("–—‘’‚“”„…•€™«»¿¡\xa0")
_ALPHABETS = tuple(f"cp{page}" for page in range(1250, 1259))
_SAMPLE_BYTES = 200_000


def decoded(file: str, content: bytes, encoding: str | None) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32, GBK or Windows-1252, or else in `encoding`."""
    refuse_other_bytes(file, content)
    # Before the encoding is guessed, which may fail. These formats all open with ASCII.
    refuse_other_text(file, content[:20_000].decode("ascii", "ignore").replace("\0", ""))
    encoding = next((name for mark, name in _MARKS if content.startswith(mark)), encoding) or _guessed(file, content)
    try:
        text = content.decode(encoding)
    except (LookupError, TypeError):
        raise SpecError(f"encoding: {brief(encoding)} is not the name of one, such as 'utf-8' or 'gbk'") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise SpecError(f"{file}: line {line} is not {encoding} text. Save the file as CSV UTF-8, or XLSX") from None
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise SpecError(f"{file}: line {line} holds the control code {control[0]!r}. A table must be plain text")
    # DOS programs end a file with Ctrl-Z.
    return text.lstrip("\ufeff").removesuffix("\x1a")


def _guessed(file: str, content: bytes) -> str:
    opening = content[:2000]
    even, odd = opening[0::2].count(0), opening[1::2].count(0)
    if max(even, odd) > len(opening) / 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    if b"\0" in content:
        # Chinese in UTF-16 has few zero bytes.
        for name in ("utf-16-le", "utf-16-be"):
            if "\n" in (text := _attempt(content, name)) and not _CONTROL.search(text):
                return name
        raise SpecError(f"{file}: is neither a text file nor a workbook. Save it as CSV or XLSX")
    if content.isascii():
        return "ascii"
    # Whole lines, so that no character is cut.
    sample = b"\n".join(line for line in content.splitlines() if not line.isascii())
    sample = sample[: sample.find(b"\n", _SAMPLE_BYTES) + 1 or None]
    readings = {name: text for name in ("utf-8", "gb18030", "cp1252") if (text := _attempt(sample, name))}
    # A few characters in a legacy encoding can be valid UTF-8 by chance, as a jumble of alphabets.
    if "utf-8" in readings and not _is_jumble(readings["utf-8"]):
        return "utf-8"
    likely = [
        name for name, test in (("gb18030", _is_chinese), ("cp1252", _is_western)) if test(readings.get(name, ""))
    ]
    if "utf-8" in readings:
        likely.append("utf-8")
    if len(likely) == 1:
        return likely[0]
    samples = ", or ".join(f"{brief(text.splitlines()[0])} in {name}" for name, text in readings.items())
    detail = f": one line reads {samples}" if samples else ""
    raise SpecError(f"{file}: its encoding is unclear{detail}. Save it as CSV UTF-8 or XLSX, or name the encoding")


def _attempt(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except UnicodeDecodeError:
        return ""


def _is_jumble(text: str) -> bool:
    """Whether some run of letters belongs to no one alphabet."""
    return max(text) < "\u0800" and any(
        all(run.encode(name, "ignore").decode(name) != run for name in _ALPHABETS)
        for run in set(_BEYOND_ASCII.findall(text))
    )


def _is_chinese(text: str) -> bool:
    """Real Chinese is mostly common characters. Text in another alphabet, misread as GBK, gives rare ones."""
    codes = [char.encode("gb2312", "ignore") for char in "".join(_BEYOND_ASCII.findall(text))]
    everyday = sum(code[0] in (0xA1, 0xA3) or 0xB0 <= code[0] <= 0xD7 for code in codes if code)
    rare = sum(map(bool, codes)) - everyday
    return everyday > max(rare, len(codes) / 3)


def _is_western(text: str) -> bool:
    """In real Western text, non-ASCII characters come singly, or as up to three letters inside a word."""
    for run in _BEYOND_ASCII.finditer(text):
        rest = "".join(char for char in run[0] if char not in _PUNCTUATION)
        in_word = text[max(run.start() - 1, 0) : run.start()].isalpha() or text[run.end() : run.end() + 1].isalpha()
        if len(rest) > 1 and not (len(rest) <= 3 and rest.isalpha() and in_word):
            return False
        # Bytes that are valid UTF-8 rule it out, unless they are a letter and a quote, like the end of „groß“.
        stray = _attempt(run[0].encode("cp1252"), "utf-8")
        if stray and not (_is_jumble(stray) and run[0][-1] in _PUNCTUATION):
            return False
    return bool(text)
