import pytest

import workbench as wb


@pytest.fixture
def read(tmp_path):
    """Sessions from a CSV file's text, in which a space may stand for a line's end, or from a workbook's bytes."""

    def from_content(content, *arguments, name="june.csv", **options):
        if isinstance(content, str):
            content = (content if "\n" in content else content.replace(" ", "\n")).encode()
        (tmp_path / name).write_bytes(content)
        return wb.observed(tmp_path / name, *arguments, **options)

    return from_content
