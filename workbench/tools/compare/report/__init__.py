"""A comparison as evidence for a reviewer: one self-contained page, and a short form in Markdown."""
