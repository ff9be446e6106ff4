"""Games that live outside the workbench, as specs that its tools can play."""
