"""What an expression can stand for while it is grounded, and the budget that grounding spends.

An operand is an int, None (a blank in `start`), a rule tree, a Text, or a list, tuple, range or Filtered
of operands.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gridproof.models import deadline, values
from gridproof.models.rules import build
from gridproof.models.rules.tree import TRUE, Const, Node

Operand = Any
Guarded = tuple[Node, Operand]  # an item of a list, after the test that says whether it is there

MAX_WORK = 2_000_000
WORK_PER_CELL = 20
MAX_BITS = 4096

_LIST_TYPES = (list, tuple, range)


class Mistake(Exception):
    """What is wrong with the expression in hand. The grounder adds the place."""


@dataclass(frozen=True, slots=True)
class Text:
    """A tile that is not a number. It is coded by its rank, so it compares but does no arithmetic."""

    code: Node | None  # None for a text that can be no tile, such as the name of a move
    word: str | None = None  # the text itself, where it does not depend on the board


@dataclass(frozen=True, slots=True)
class Filtered:
    """A comprehension whose `if` depends on the board: each item counts only where its test holds."""

    items: list[Guarded]


class Budget:
    """The work that grounding may still do, at about one unit for each item made or visited.

    Work is charged before it is done, so that a refusal comes before the time or the memory is spent.
    """

    def __init__(self, cells: int) -> None:
        self.left = self._limit = MAX_WORK + WORK_PER_CELL * cells

    def spend(self, units: int) -> None:
        """Charge for some work, and refuse the rule if the budget does not cover it."""
        self.left -= units
        if self.left < 0:
            raise Mistake(f"the rules grow past the limit of {self._limit:,} items on this board")
        deadline.spend(units)

    def sequence(self, operand: Operand) -> Sequence[Operand]:
        """The operand, which must be a list of known length. Each item is charged for."""
        check_list(operand)
        items: Sequence[Operand] = operand
        self.spend(length(items))
        return items

    def guarded(self, operand: Operand) -> list[Guarded]:
        """The items of any list, filtered or not, each with its test. Each item is charged for."""
        if isinstance(operand, Filtered):
            self.spend(4 * len(operand.items))
            return operand.items
        return [(TRUE, item) for item in self.sequence(operand)]


def is_list(operand: Operand) -> bool:
    """Whether the operand is a list of known length, which a Filtered is not."""
    return isinstance(operand, _LIST_TYPES)


def check_list(operand: Operand) -> None:
    """Refuse an operand that is not a list of known length."""
    if isinstance(operand, Filtered):
        raise Mistake("the length of this list depends on the board, which is not possible here")
    if not is_list(operand):
        raise Mistake(f"a list is needed here, not {describe_kind(operand)}")


def length(items: Sequence[Operand]) -> int:
    """Like len(), which overflows on a long range."""
    return values.size(values.ascending(items)) if isinstance(items, range) else len(items)


def describe_kind(operand: Operand) -> str:
    """What the operand is, in words that can follow 'not' in a message."""
    if operand is None:
        return "a blank; skip blanks with 'if s is not None'"
    if isinstance(operand, Text):
        return "text"
    return "a number" if isinstance(operand, int | Node) else "a list"


def check_bits(bits: int) -> None:
    """Refuse a number of so many bits, if that is past the limit."""
    if bits > MAX_BITS:
        raise Mistake(f"this number is past the limit of {MAX_BITS:,} bits")


def as_node(operand: Operand) -> Node:
    """The operand, which must be a number, as a tree."""
    if isinstance(operand, int):
        return Const(int(operand))
    if not isinstance(operand, Node):
        raise Mistake(f"a number is needed here, not {describe_kind(operand)}")
    return operand


def as_int(operand: Operand, role: str) -> int:
    """The operand, which must be a constant. `role` names it in the message, as in 'an index'."""
    node = as_node(operand)
    if not isinstance(node, Const):
        raise Mistake(f"{role} must be a constant, and this one depends on the board")
    return node.value


def as_test(operand: Operand) -> Node:
    """Python's truth, except of a list: that is nearly always a missing all() or any()."""
    if operand is None:
        return Const(0)
    if isinstance(operand, Text):
        return Const(1)
    if not isinstance(operand, int | Node):
        raise Mistake("this is a list, where a condition is needed; did you mean all(...) or any(...)?")
    return build.truth(as_node(operand))


def word_of(operand: Operand) -> str | None:
    """The text that the operand is, if it is a constant one."""
    return operand.word if isinstance(operand, Text) else None


def _code_of(text: Text) -> Node:
    if text.code is None:
        raise Mistake(
            f"{text.word!r} stands for a move's name here, which is compared only with quoted text, "
            "by ==, != or in"
        )
    return text.code


def comparable(operands: Sequence[Operand]) -> list[Node]:
    """Operands that are all numbers or all text, as trees."""
    texts = [_code_of(operand) for operand in operands if isinstance(operand, Text)]
    if texts and len(texts) < len(operands):
        raise Mistake("this board's tiles are text, so compare them with text in quotes, such as '0'")
    return texts or [as_node(operand) for operand in operands]


def typed_like(model: Operand, node: Node) -> Operand:
    """The node as an operand: text if the model is text, and otherwise a number."""
    return Text(node) if isinstance(model, Text) else node
