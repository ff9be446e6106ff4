"""What the tests need from outside Python. Without it they skip, or fail if `CI` is set."""

import os
from importlib import import_module
from importlib.util import find_spec

import pytest

from tests.browser.lab import find_chromium


def require(found, reason):
    return found or (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def require_chromium():
    return require(find_chromium(), "this test needs Chromium: put `chromium` on PATH, or set WORKBENCH_CHROMIUM")


def needs_package(name):
    require(find_spec(name), f"this test needs the package {name}")
    return import_module(name)
