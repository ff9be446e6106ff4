"""The plots and widgets of results."""
