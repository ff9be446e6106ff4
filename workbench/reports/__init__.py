"""Pages for readers who have no kernel."""
