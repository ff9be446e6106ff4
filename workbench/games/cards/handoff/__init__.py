"""The frozen contract that other teams build on, and its checks."""
