"""Painters and widgets. Nothing here names a game."""

from workbench.core import compiling
from workbench.ui.compile_notice import compile_notice

compiling.notices.append(compile_notice)
