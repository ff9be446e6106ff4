"""All that a browser may say. It never names a move, only a region of the picture that it was sent."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from workbench.hosting import limits

# Control characters, and those that turn the text around them backwards.
_UNSEEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Refused(Exception):
    """Its words are for the tester, so they hold nothing that is hidden."""


def _name(text: str) -> str:
    if not 0 < len(name := " ".join(_UNSEEN.sub("", text).split())) <= limits.NAME_LETTERS:
        raise Refused(f"Give a name of 1 to {limits.NAME_LETTERS} letters.")
    return name


def _comment(text: str) -> str:
    if len(text) > limits.COMMENT_LETTERS:
        raise Refused(f"A comment may have up to {limits.COMMENT_LETTERS:,} letters.")
    return _UNSEEN.sub("", text).strip()


class _Message(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class Visit(_Message):
    """Who is there, by the key that their browser keeps, and which table's link they follow. Either may be empty."""

    do: Literal["visit"]
    key: str
    table: str
    is_narrow: bool = False


class Name(_Message):
    do: Literal["name"]
    name: Annotated[str, AfterValidator(_name)]


class Open(_Message):
    do: Literal["open"]
    invite: bool


class Seating(_Message):
    """`start` gives the empty seats to bots."""

    do: Literal["sit", "start", "leave"]


class Click(_Message):
    do: Literal["click"]
    position: str
    region: Annotated[int, Field(ge=0)]


class Rate(_Message):
    do: Literal["rate"]
    rating: Annotated[int, Field(ge=1, le=5)] | None
    comment: Annotated[str, AfterValidator(_comment)]


Message = Visit | Name | Open | Seating | Click | Rate
_ANY: TypeAdapter[Any] = TypeAdapter(Annotated[Message, Field(discriminator="do")])


def parsed(text: str | bytes) -> Message:
    try:
        return _ANY.validate_json(text)  # type: ignore[no-any-return]
    except ValidationError:
        raise Refused("The host did not understand that. Reload the page.") from None
