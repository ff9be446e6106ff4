"""What was tried in this workspace."""

import json
from datetime import datetime

import pandas as pd

from workbench.base.errors import SpecError
from workbench.tools.history import log

# pandas would cut each finding at 50 letters, and MathJax would take two dollar signs for a formula.
_IN_FULL = ("display.max_colwidth", None, "display.html.use_mathjax", False)
_STYLE = ".wb-history table.dataframe :is(td, th) {text-align: left} .wb-history td:nth-of-type(3) {min-width: 24em}"


class History(pd.DataFrame):  # type: ignore[misc]
    """A DataFrame that shows its findings whole."""

    @property
    def _constructor(self) -> type["History"]:
        return History

    def _repr_html_(self) -> str:
        with pd.option_context(*_IN_FULL):
            return f'<div class="wb-history"><style>{_STYLE}</style>{super()._repr_html_()}</div>'


def history() -> pd.DataFrame:
    """The workspace's experiments, newest first. `when` is in local time.

    `specs` lists hashes that `wb.load` opens, the specs that were given first. `rules` is the fingerprint of an own
    game's code. `tried` has the specs' ids, how they differ, and the call's other arguments.
    """
    try:
        rows = [
            (datetime.fromtimestamp(int(when)), tool, finding, json.loads(specs), *rest)
            for when, tool, finding, specs, *rest in log.entries()
        ]
        return History(rows, columns=log.COLUMNS).astype({"when": "datetime64[s]"})
    except SpecError:
        raise
    except (OverflowError, TypeError, ValueError) as error:
        raise SpecError(f"{log.log_file()}: is damaged: {error}. Move it away to start a new history") from None
