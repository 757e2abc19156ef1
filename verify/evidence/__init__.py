"""One checker for each kind of evidence.

A checker confirms that the problem has no answer of cost at most `limit`, or with None no answer at all.
It returns the reason in words, or raises Rejected.
"""

from collections.abc import Callable

from gridproof.models.problem import Problem
from gridproof.verify.certificate import Certificate
from gridproof.verify.evidence import arguments, exhaustion, refutation

CHECKERS: dict[str | None, Callable[[Problem, int | None, Certificate], str]] = {
    "bound": arguments.check_bound,
    "parity": arguments.check_parity,
    "refutation": refutation.check,
    "exhaustion": exhaustion.check,
}
