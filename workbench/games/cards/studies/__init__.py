"""Questions that only this game can be asked, each with its result."""
