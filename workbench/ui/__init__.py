"""Painters and widgets. Nothing here names a game."""

from workbench.core.compile import notices
from workbench.ui.compile_notice import compile_notice

notices.notices.append(compile_notice)
