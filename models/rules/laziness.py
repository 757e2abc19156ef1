"""Where Python stops early, so that what would raise an error is never reached.

A rule in which Python raises an error is false. Grounding therefore notes what each index needs, and these
needs count only where Python gets as far as that index.
"""

import ast
from collections.abc import Iterator, Sequence

from gridproof.models.rules import build, tree


def until_stopped(needs: Sequence[tree.Node], stops: Sequence[tree.Node]) -> tree.Node:
    """The test that steps raise no error, if each has a need, and none follows one whose stop holds.

    It is built by halves, as a chain would nest too deeply, and a flat test would grow as the square.
    """
    if len(needs) == 1 or all(need == tree.TRUE for need in needs):
        return needs[0]
    half = len(needs) // 2
    first = until_stopped(needs[:half], stops[:half])
    rest = until_stopped(needs[half:], stops[half:])
    return build.all_of([first, build.any_of([*stops[:half], rest])])


def demanded(test: ast.expr) -> Iterator[ast.expr]:
    """The parts of a rule that make it false if they are reached and false.

    To stop early at such a part is as bad as an error, so there every need counts. That keeps the rule a list
    of small conditions, which solvers and reductions can take apart.
    """
    yield test
    match test:
        case ast.BoolOp(ast.And(), parts):
            for part in parts:
                yield from demanded(part)
        case ast.BoolOp(ast.Or(), parts):
            yield from demanded(parts[-1])
        case ast.IfExp(_, then, otherwise):
            yield from demanded(then)
            yield from demanded(otherwise)
        case ast.Call(ast.Name("all"), [ast.GeneratorExp(body)]):
            yield from demanded(body)
