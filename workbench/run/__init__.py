"""Runs seeds on threads, in worker processes or on a cluster.

A row depends on its seed alone, so the slicing, which follows the clock, never shows in the rows.
"""

from workbench.run.driver import Workers, check_workers, every_core, run_jobs, run_slices
from workbench.run.process_pool import why_one_core
from workbench.run.tasks import Job, Work, check_room, empty_columns

__all__ = [
    "Job",
    "Work",
    "Workers",
    "check_room",
    "check_workers",
    "empty_columns",
    "every_core",
    "run_jobs",
    "run_slices",
    "why_one_core",
]
