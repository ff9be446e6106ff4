"""All that needs Jupyter. Nothing here names a game."""

from workbench.compiler.kernels.notices import notices
from workbench.widgets.progress import status_line

notices.append(status_line)
