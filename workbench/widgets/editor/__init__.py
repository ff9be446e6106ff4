"""The spec editor, and keeping its edits."""
