"""Notebooks for readers who have no kernel: refreshed in place, or exported as a site of HTML pages."""
