"""The one rule that turns an estimate and a limit into a verdict."""

from workbench.stats.estimates import Estimate
from workbench.stats.moments import ALPHA

PROBLEM, FINE, CANNOT_TELL = "problem", "fine", "cannot tell"

_CHECKS = 8
CHECK_ALPHA = 2 * ALPHA / _CHECKS
"""Of each check's interval (Bonferroni). Only one end can raise an alarm, so all the checks together risk `ALPHA`."""


def at_most(found: Estimate, most: float) -> str:
    return PROBLEM if found.low > most else FINE if found.high <= most else CANNOT_TELL


def at_least(found: Estimate, least: float) -> str:
    return PROBLEM if found.high < least else FINE if found.low >= least else CANNOT_TELL
