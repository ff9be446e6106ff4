"""Makes a notebook's HTML stand alone: files are embedded, scripts are dropped, and nothing is fetched."""

import base64
import mimetypes
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup, Tag
from bs4.element import PreformattedString

_KEPT = frozenset(
    "a abbr audio b big blockquote br caption center cite code col colgroup dd del details div dl dt em figcaption "  # noqa: SIM905
    "figure font h1 h2 h3 h4 h5 h6 hr i img input ins kbd label li mark meter ol p pre progress q s samp small source "
    "span strike strong style sub summary sup table tbody td tfoot th thead tr tt u ul var video "
    "svg circle clippath defs desc ellipse g line lineargradient marker mask path pattern polygon polyline "
    "radialgradient rect stop symbol text title tspan use".split()
)
_EMBEDDING = ("img", "audio", "video", "source", "iframe", "embed", "object")
_FETCHING_ATTRIBUTES = frozenset({"src", "href", "xlink:href", "srcset", "poster", "background", "ping", "data"})
# A backslash can spell any of the others.
_FETCHING_STYLE = re.compile(r"""url\((?!\s*["']?(#|data:))|@import|image-set\(|\\""", re.IGNORECASE)
_REMOTE = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)
_FOLLOWED = re.compile(r"https?://|mailto:", re.IGNORECASE)


@dataclass(frozen=True)
class Surroundings:
    """The notebook's folder, the page of each notebook of the site, and where to say what was left out."""

    folder: Path
    pages: Mapping[Path, str]
    warn: Callable[[str], None]


def stand_alone(html: str, around: Surroundings, attachments: Mapping[str, Any]) -> BeautifulSoup:
    soup = BeautifulSoup(f"<div>{html}</div>", "html.parser")
    for comment in soup.find_all(string=lambda text: isinstance(text, PreformattedString)):
        comment.extract()
    for tag in soup.find_all(True):
        if tag.decomposed:
            continue
        before = dict(tag.attrs)
        tag.attrs = {name: value for name, value in before.items() if _is_harmless(name, str(value))}
        if tag.name == "script":
            around.warn("a script is left out")
            tag.decompose()
        elif tag.name == "style" and (_FETCHING_STYLE.search(tag.text) or "<" in tag.text):
            around.warn("a style sheet that may fetch files is left out")
            tag.decompose()
        elif tag.name == "a" and "href" in before:
            _link(tag, str(before["href"]).strip(), around)
        elif tag.name in _EMBEDDING and (address := before.get("src") or before.get("data")):
            _embed(tag, str(address).strip(), around, attachments)
        elif tag.name not in _KEPT:
            tag.unwrap()
    return soup


def _is_harmless(name: str, value: str) -> bool:
    if name in _FETCHING_ATTRIBUTES:
        return name.endswith("href") and value.startswith("#")
    return name in ("alt", "title", "aria-label") or not (name.startswith("on") or _FETCHING_STYLE.search(value))


def _link(tag: Tag, address: str, around: Surroundings) -> None:
    path, mark, fragment = address.partition("#")
    if not path or _FOLLOWED.match(address):
        tag["href"] = address
    elif not _REMOTE.match(address) and (page := around.pages.get(_local(path, around))):
        tag["href"] = quote(page) + mark + fragment
    else:
        around.warn(f"the link to {unquote(address)[:80]} is plain text, as that is not in the site")
        tag.unwrap()


def _local(address: str, around: Surroundings) -> Path:
    return (around.folder / unquote(address.partition("?")[0]).replace("\0", "")).resolve()


def _embed(tag: Tag, address: str, around: Surroundings, attachments: Mapping[str, Any]) -> None:
    if tag.name in _KEPT and (content := _data_address(address, around, attachments)):
        tag["src"] = content
        if not tag.get("alt") and not address.startswith("data:"):
            tag["alt"] = f"The picture {Path(unquote(address.removeprefix('attachment:'))).name}"
        return
    name = "an embedded page" if address.startswith("data:") else unquote(address)
    around.warn(f"{name} is left out, as it is not a picture on this machine")
    words = f"Not included: {tag.get('alt') or name}"
    tag.clear()
    tag.name, tag.attrs = ("a", {"href": address}) if _FOLLOWED.match(address) else ("span", {})
    tag["class"], tag.string = "absent", words
    tag.can_be_empty_element = False


def _data_address(address: str, around: Surroundings, attachments: Mapping[str, Any]) -> str | None:
    if address.startswith("data:"):
        return address
    if address.startswith("attachment:"):
        forms = attachments.get(unquote(address.removeprefix("attachment:")), {})
        return next((data_address(kind, content) for kind, content in forms.items()), None)
    if _REMOTE.match(address):
        return None
    path = _local(address.partition("#")[0], around)
    kind = mimetypes.guess_type(path.name)[0] or "image/webp" * (path.suffix == ".webp")
    if not kind.startswith(("image/", "audio/", "video/")):
        return None
    try:
        return data_address(kind, path.read_bytes())
    except OSError:
        return None


def data_address(kind: str, content: str | bytes) -> str:
    """Text is base64 already, as a notebook holds it, unless it is SVG's own markup."""
    if isinstance(content, str) and "<" in content:
        content = content.encode()
    encoded = base64.b64encode(content).decode() if isinstance(content, bytes) else "".join(content.split())
    return f"data:{kind};base64,{encoded}"
