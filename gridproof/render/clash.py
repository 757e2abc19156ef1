"""Some givens and rules of a fill, in words."""

from collections import Counter
from collections.abc import Sequence

from gridproof.models.errors import clipped, listed
from gridproof.models.problem import Condition, FillProblem


def described_clash(fill: FillProblem, cells: Sequence[int], needed: Sequence[Condition]) -> str:
    """Such as "has r1c1 = 3 and meets `...`". A rule is quoted whole if all of it is needed."""
    clauses = []
    if cells:
        givens = [f"{fill.shape.name(cell)} = {fill.tile(fill.givens[cell] or 0)}" for cell in cells]
        clauses.append(f"has {listed(givens, most=100)}")
    if needed:
        in_rule = Counter(condition.rule for condition in fill.conditions)
        in_clash = Counter(condition.rule for condition in needed)
        texts = []
        for condition in needed:
            is_whole = in_clash[condition.rule] == in_rule[condition.rule]
            texts.append(f"`{clipped(condition.rule, 200) if is_whole else fill.show(condition.test)}`")
        clauses.append(f"meets {listed(list(dict.fromkeys(texts)), most=40)}")
    return " and ".join(clauses)
