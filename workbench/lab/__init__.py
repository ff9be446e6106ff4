"""The experiment tools. They work on any game and name none."""
