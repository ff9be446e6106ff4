"""Makes a notebook's HTML stand alone: files are embedded, scripts are dropped, and nothing is fetched."""

import base64
import mimetypes
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import nh3
from bs4 import BeautifulSoup, Tag

_TAGS = nh3.ALLOWED_TAGS | {
    *["audio", "big", "font", "input", "label", "meter", "picture", "progress", "source", "style", "tfoot", "video"],
    *["svg", "circle", "clipPath", "defs", "desc", "ellipse", "g", "line", "linearGradient", "marker", "mask", "path"],
    *["pattern", "polygon", "polyline", "radialGradient", "rect", "stop", "symbol", "text", "title", "tspan", "use"],
}
_ATTRIBUTES = set(
    "align alt border checked class color colspan controls dir disabled height href id lang max min open role rowspan "  # noqa: SIM905
    "media scope size src srcset start style title type valign value width "
    "cx cy d dx dy mask offset opacity orient points preserveAspectRatio r refX refY rx ry transform viewBox".split()
)
_ATTRIBUTE_FAMILIES = {
    *["aria-", "data-", "clip", "dominant-", "fill", "font-", "gradient", "marker", "pattern", "stop-", "stroke"],
    *["text-", "x", "y"],
}
_PLAYED = ("img", "audio", "video", "source")
_EMBEDDING = (*_PLAYED, "iframe", "embed", "object")
# Backslashes count too, because a CSS escape can disguise any of the other patterns.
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
    """Files are embedded and links pointed into the site. Then nh3 drops whatever is not known to be harmless."""
    soup = BeautifulSoup(html, "html.parser")
    for tag in soup.find_all(True):
        if tag.decomposed:
            continue
        if tag.name == "script":
            around.warn("a script is left out")
        elif tag.name == "style" and (_FETCHING_STYLE.search(tag.text) or "<" in tag.text):
            around.warn("a style sheet that may fetch files is left out")
            tag.decompose()
        elif tag.name == "a" and tag.has_attr("href"):
            _link(tag, str(tag["href"]).strip(), around)
        elif tag.name in _EMBEDDING and (address := tag.get("src") or tag.get("data")):
            _embed(tag, str(address).strip(), around, attachments)
    return BeautifulSoup(f"<div>{_CLEANER.clean(str(soup))}</div>", "html.parser")


def _unless_it_fetches(tag: str, name: str, value: str) -> str | None:
    if name == "srcset":
        return value if re.fullmatch(r"data:image/png;base64,[\w+/=]+", value) else None
    if name in ("src", "href") and tag != "a":
        return value if value.startswith("data:" if name == "src" else "#") else None
    return value if name in ("alt", "title", "aria-label", "href", "src") or not _FETCHING_STYLE.search(value) else None


_CLEANER = nh3.Cleaner(
    tags=_TAGS,
    clean_content_tags={"script"},
    attributes={"*": _ATTRIBUTES},
    generic_attribute_prefixes=_ATTRIBUTE_FAMILIES,
    attribute_filter=_unless_it_fetches,
    url_schemes={"http", "https", "mailto", "data"},
    link_rel=None,
)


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
    if tag.name in _PLAYED and (content := _data_address(address, around, attachments)):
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
    kind = mimetypes.guess_type(path.name)[0] or ("image/webp" if path.suffix == ".webp" else "")
    if not kind.startswith(("image/", "audio/", "video/")):
        return None
    try:
        return data_address(kind, path.read_bytes())
    except OSError:
        return None


def data_address(kind: str, content: str | bytes) -> str:
    """A data: URL. Text from a notebook is base64 already, except for SVG markup."""
    if isinstance(content, str) and "<" in content:
        content = content.encode()
    encoded = base64.b64encode(content).decode() if isinstance(content, bytes) else "".join(content.split())
    return f"data:{kind};base64,{encoded}"
