"""The experiment tools, a folder each. They work on any game and name none."""
