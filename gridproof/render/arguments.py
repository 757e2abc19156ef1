"""The facts that the check of a witness has found, each in words. No number here comes from anywhere else."""

from collections.abc import Collection, Sequence

from gridproof.models import regions
from gridproof.models.errors import clipped, counted, listed
from gridproof.models.problem import Condition, FillProblem, MoveProblem, Problem
from gridproof.models.rules import build, tree
from gridproof.verify.evidence.bounds import Cut, Journey, Least
from gridproof.verify.evidence.equations import Equation, Premise, cell_weights
from gridproof.verify.evidence.group import Group
from gridproof.verify.evidence.obstacles import Crowding, Parity, Rotation, Shortage

_PARITIES = ("even", "odd")
_COLOURS = ("light", "dark")
_MOST_SPELLED_OUT = 24  # premises


def _cells(problem: Problem, cells: Sequence[int]) -> str:
    return listed([problem.shape.name(cell) for cell in cells], most=9)


def _premise(problem: Problem, premise: Premise) -> str:
    if premise.kind == "total":
        _, first = tree.terms(premise.left)[0][0]
        powers = (
            f"the tiles to the power {len(first.items)}" if isinstance(first, tree.Product) else "the tiles"
        )
        return f"{powers} total {problem.show(premise.right)}"
    return problem.show(tree.Equal((premise.left, premise.right)))


def _multiples(problem: Problem, equation: Equation) -> dict[str, int]:
    """Each premise that counts, in words, with how often it is taken."""
    times: dict[str, int] = {}
    for premise in equation.premises:
        if premise.left != premise.right:
            words = _premise(problem, premise)
            times[words] = times.get(words, 0) + premise.times
    return {words: count for words, count in times.items() if count}


def _because(problem: Problem, equation: Equation) -> str:
    return listed(list(_multiples(problem, equation)), most=4)


def _modulo(equation: Equation) -> str:
    return f" modulo {equation.modulus}" if equation.modulus else ""


def _first_lines(problem: Problem, cells: Collection[int]) -> tuple[str, int] | None:
    """Such as ("row", 2), if the cells are just the first two rows."""
    for word, lines in ("row", regions.rows(problem.shape)), ("column", regions.cols(problem.shape)):
        covered: set[int] = set()
        for number, line in enumerate(lines, 1):
            covered.update(line)
            if covered == set(cells):
                return word, number
    return None


def _cut(problem: Problem, cut: Cut) -> str:
    equation = cut.equation
    weights = cell_weights(equation)
    lines = _first_lines(problem, weights) if set(weights.values()) == {1} else None
    if lines:
        word, number = lines
        subject = f"{word} 1" if number == 1 else f"{word}s 1 to {number}"
        job = f"The boundary after {word} {number} must be crossed: the sum of {subject}"
    else:
        terms = build.weighted((weight, unknown) for unknown, weight in equation.weights.items())
        job = f"Some move must change {problem.show(terms)}, which"
    values = f"is {cut.found}{_modulo(equation)} at the start, and must end as {equation.total}"
    return f"{job} {values}, since {_because(problem, equation)}."


def _journey(problem: Problem, journey: Journey) -> str:
    moves = f"So at least {counted(journey.needs, 'move')} must carry tiles between {journey.axis}."
    if journey.kind == "arc" and journey.tiles:
        table = next(table for table in journey.tables if any(table))
        side = listed([str(line) for line, weight in enumerate(table, 1) if bool(weight) == bool(table[0])])
        return (
            f"Set the {journey.axis} numbered {side} apart from the rest. Then the tiles on the wrong side "
            f"count {journey.total}, and a move brings at most {journey.reach} across. {moves}"
        )
    is_alone = len(journey.tiles) == 1
    subject = f"The tile {problem.tile(journey.tiles[0])} has" if is_alone else "Together the tiles have"
    return (
        f"{subject} {counted(journey.total, 'step')} to go between {journey.axis}, "
        f"and a move makes at most {journey.reach} of those. {moves}"
    )


def _least(least: Least, jobs: int) -> str:
    length = least.length - 1 if least.is_raised else least.length
    needed = f"a plan has at least {counted(length, 'move')}"
    if jobs > 1:
        text = f"No move serves two of these, so {needed}."
    elif jobs == 1:
        text = f"A plan therefore has at least {counted(length, 'move')}."
    else:
        text = f"The start is no goal, so {needed}." if length else "No plan has fewer than 0 moves."
    if least.is_raised:
        parity = _PARITIES[least.length % 2]
        text += (
            f" Every move is an odd permutation, and the goal is an {parity} permutation of the start."
            f" So the number of moves is {parity}, and at least {least.length}."
        )
    if least.price > 1:
        text += f" Each move costs at least {least.price}, which makes {least.length * least.price}."
    return text


def bound(problem: Problem, facts: Sequence[object]) -> list[str]:
    """A paragraph for each job, and one for what they come to."""
    jobs = [_cut(problem, fact) for fact in facts if isinstance(fact, Cut)]
    jobs += [_journey(problem, fact) for fact in facts if isinstance(fact, Journey)]
    return jobs + [_least(fact, len(jobs)) for fact in facts if isinstance(fact, Least)]


def _contradiction(problem: Problem, equation: Equation) -> tuple[str, str]:
    multiples = [f"{times} × ({words})" for words, times in _multiples(problem, equation).items()]
    premises = listed(multiples, most=_MOST_SPELLED_OUT)
    reason = f"these equations contradict each other: {_because(problem, equation)}"
    division = f", and divide by {equation.divisor}" if equation.divisor > 1 else ""
    return reason, (
        f"Add up {premises}{division}. Every unknown drops out{_modulo(equation)}, and what is left says "
        f"that 0 equals {equation.total}{_modulo(equation)}."
    )


def _crowding(problem: FillProblem, crowding: Crowding) -> str:
    cells = _cells(problem, crowding.cells)
    if len(crowding.cells) == 1:
        given = problem.tile(problem.givens[crowding.cells[0]] or 0)
        return f"{given} is given at {cells}, but the values are {problem.described_values}"
    return f"{cells} must differ, and they share {counted(crowding.values, 'value')}"


def _shortage(problem: Problem, shortage: Shortage) -> str:
    needs = f"the target needs {counted(shortage.needs, 'tile')} {problem.tile(shortage.tile)}"
    if len(shortage.cells) == problem.shape.size:
        return f"{needs}, and the board has {shortage.has}"
    cells = _cells(problem, shortage.cells)
    return f"no move brings a tile from elsewhere to {cells}; {needs} there, and the start has {shortage.has}"


def _parity(problem: Problem, parity: Parity) -> tuple[str, str]:
    invariant = "the parity of the permutation that takes the board to the target"
    if parity.gap is None:
        reason = (
            "parity: every move is an even permutation, and the board is an odd permutation of the target"
        )
        return reason, (
            f"The invariant is {invariant}. Every move is an even permutation, so none changes it. "
            "It is odd at the start, and even at the target."
        )
    gap = problem.tile(parity.gap)
    at_start, at_goal = parity.colours
    sign = 1 if parity.is_odd else 0
    return f"parity: the place of the tile {gap} and the order of the tiles disagree", (
        f"Colour the cells as on a chessboard, with r1c1 light. The invariant is {invariant}, plus 1 if the "
        f"tile {gap} is on a dark cell, modulo 2. Every move swaps that tile to the other colour, which "
        f"changes both terms. At the start the permutation is {_PARITIES[sign]} and the cell "
        f"{_COLOURS[at_start]}, which gives {(sign + at_start) % 2}. At the target they are even and "
        f"{_COLOURS[at_goal]}, which gives {at_goal}."
    )


def obstacle(problem: Problem, fact: object) -> tuple[str, str] | None:
    """The reason in a clause, and the argument in full. None if the fact is no obstacle."""
    match fact:
        case Equation():
            return _contradiction(problem, fact)
        case Parity():
            return _parity(problem, fact)
        case Group(size, levels):
            reason = "no permutation in the group that the moves generate takes the board to the target"
            return reason, (
                "Every plan is a product of moves, and so lies in a group of "
                f"{counted(size, 'permutation')}, which the witness gives as a chain of "
                f"{counted(levels, 'subgroup')}. The invariant is the set of boards that this group makes "
                "of a board. A search down the chain shows that the set of the start has no board that "
                "matches the target."
            )
        case Condition():
            reason = f"`{clipped(fact.rule, 200)}` holds on no board"
        case Crowding() if isinstance(problem, FillProblem):
            reason = _crowding(problem, fact)
        case Shortage():
            reason = _shortage(problem, fact)
        case Rotation(cells) if isinstance(problem, MoveProblem):
            tiles = " ".join(str(problem.tile(problem.start[cell])) for cell in cells)
            wanted = dict(problem.wanted)
            goal = " ".join(str(problem.tile(wanted[cell])) if cell in wanted else "?" for cell in cells)
            return "a single line only rotates, and no rotation of it meets the target", (
                f"The moves only turn the ring {_cells(problem, cells)}, so the invariant is the cyclic "
                f"order of its tiles. That is {clipped(tiles, 200)} at the start, and {clipped(goal, 200)} "
                "in the target."
            )
        case _:
            return None
    return reason, f"There is no answer, because {reason}."
