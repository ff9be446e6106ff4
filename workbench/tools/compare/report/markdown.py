"""The report's short form, in GitHub's Markdown."""

import re
from collections.abc import Iterable, Sequence

from workbench.reports.files import SIGNATURE
from workbench.tools.compare.report.evidence import Evidence
from workbench.tools.compare.report.target_changes import TargetChange

_MOST_ROWS = 8
# `$` opens a formula, `@` and `#` notify people and link issues, and `:` and `.` can start an emoji or a link.
_MARKUP = re.compile(r"[\\`*\[\]<>|~$&]|(?<![^\W_])_|_(?![^\W_])")
_LINKING = re.compile(r"(?<=[@#])(?=\w)|(?<=:)(?=[\w/])|(?<=www)(?=\.)")


def markdown(evidence: Evidence, page: str) -> str:
    moved = [row for row in evidence.movements if row.moved]
    news = [row for row in evidence.target_changes if row.is_news]
    needs = ", with that page at hand" if evidence.command_needs_page else ""
    parts = [
        SIGNATURE,
        f"### {_text(evidence.change)}: {_text(evidence.headline)}",
        _text(f"{evidence.about_metrics} {evidence.flips} {evidence.about_targets} {evidence.second_opinion}"),
        "\n>\n".join(f"> {_text(caution)}" for caution in evidence.cautions),
        _table(("Changed", "Before", "After"), [(c.path, c.before, c.after) for c in evidence.changes]),
        _table(
            ("Moved", "Before", "After", "Change", "95% interval"),
            [(m.title, *m.sides, f"{m.change} (slight)" if m.slight else m.change, m.interval) for m in moved],
        ),
        _table(
            ("Target", "Wanted", "Before", "After", "Status"),
            [(t.id, t.wanted, t.before, t.after, _status(t)) for t in news],
        ),
        "\n".join(
            f"- {side}: {_text(str(source))}"
            for side, source in zip(("Before", "After"), evidence.sources, strict=True)
        ),
        f"The full report is {_text(page)}. To reproduce it{needs}:",
        f"{_fence(evidence.command)}sh\n{evidence.command}\n{_fence(evidence.command)}",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _status(target: TargetChange) -> str:
    soft, edited = "" if target.hard else ", soft", ", edited" if target.edited else ""
    return target.status + soft + edited


def _table(heads: Sequence[str], rows: Sequence[Iterable[str]]) -> str:
    lines = [f"| {' | '.join(map(_text, row))} |" for row in (heads, *rows[:_MOST_ROWS])]
    lines.insert(1, "|---" * len(heads) + "|")
    rest = f"\n\n{len(rows) - _MOST_ROWS} more in the full report." if len(rows) > _MOST_ROWS else ""
    return "\n".join(lines) + rest if rows else ""


def _text(text: str) -> str:
    escaped = _MARKUP.sub(lambda found: f"\\{found[0]}", " ".join(text.split()))
    return _LINKING.sub("<!---->", escaped)


def _fence(code: str) -> str:
    return "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
