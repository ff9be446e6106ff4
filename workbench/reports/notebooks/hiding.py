"""The tags that leave part of a cell off a page, or fold it, as Jupyter Book and nbconvert's examples spell them."""

from collections.abc import Mapping
from typing import Any

_OTHER_SPELLINGS = {
    "remove": "remove-cell",
    "remove-source": "remove-input",
    "remove-code": "remove-input",
    "remove-outputs": "remove-output",
    "remove-all-outputs": "remove-output",
    "hide": "hide-cell",
    "hide-source": "hide-input",
    "hide-code": "hide-input",
    "hide-outputs": "hide-output",
}


def hiding_tags(cell: Any) -> set[str]:
    """The cell's tags, each in one spelling. What is collapsed in JupyterLab counts as hidden."""
    written = {str(tag).lower().replace("_", "-") for tag in cell.metadata.get("tags") or ()}
    tags = {_OTHER_SPELLINGS.get(tag, tag) for tag in written}
    lab = cell.metadata.get("jupyter", {})
    return tags | {
        tag for tag, key in (("hide-input", "source_hidden"), ("hide-output", "outputs_hidden")) if lab.get(key)
    }


def is_removed(output: Mapping[str, Any], tags: set[str]) -> bool:
    return "remove-output" in tags or (output["output_type"] == "stream" and f"remove-{output['name']}" in tags)
