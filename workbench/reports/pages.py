"""Pages for readers, made from a package's `templates` on one shared base. Values are escaped unless marked safe."""

from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

PHONE = "screen and (max-width: 34rem)"
"""Where a plot's narrow form takes its place."""


def render(package: str, template: str, **values: Any) -> str:
    return _environment(package).get_template(template).render(values, phone=PHONE)


@cache
def _environment(package: str) -> Environment:
    loader = ChoiceLoader([PackageLoader(package), PackageLoader(__package__)])
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
