"""Runs seeds on threads, in worker processes or on a cluster.

A row depends on its seed alone, so the slicing, which follows the clock, never shows in the rows.
"""

from workbench.run.crew import why_one_core
from workbench.run.driver import Workers, check_workers, run_jobs, run_slices
from workbench.run.tasks import Job, Work, check_room, empty_columns, play_rows

__all__ = [
    "Job",
    "Work",
    "Workers",
    "check_room",
    "check_workers",
    "empty_columns",
    "play_rows",
    "run_jobs",
    "run_slices",
    "why_one_core",
]
