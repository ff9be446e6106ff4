"""The workspace's log of experiments, and the specs that its results name."""
