"""What an expression can stand for while it is grounded.

An operand is an int, None (a blank or a hole), a rule tree, a Text, a Maybe, or a list, tuple, range, Table
or Filtered of operands.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gridproof.models import values
from gridproof.models.errors import clipped
from gridproof.models.rules import build
from gridproof.models.rules.tree import FALSE, TRUE, Const, Node

Operand = Any
Guarded = tuple[Node, Operand]  # an item of a list, after the test that says whether it is there

MAX_BITS = 4096

_LIST_TYPES = (list, tuple, range)
NUMBER_TYPES = int | Node  # named, since forming so long a union takes far longer than testing against it


class Mistake(Exception):
    """What is wrong with the expression in hand. The grounder adds the place."""


class NoSuchItem(Mistake):
    """Python would raise IndexError here. It is a mistake only if every board gets this far."""


@dataclass(frozen=True, slots=True)
class Text:
    """A tile or a parameter that is not a number. It is coded by its rank, so that codes compare alike."""

    code: Node | None  # None for a text that the puzzle spells nowhere, such as the name of a move
    word: str | None = None  # the text itself, where it does not depend on the board


@dataclass(frozen=True, slots=True)
class Maybe:
    """The item where the test holds, and None on other boards."""

    test: Node
    item: Operand


class Table(list[Text]):
    """A map from texts. As in Python, it is also the list of its keys."""

    def __init__(self, keys: Sequence[Text], entries: Mapping[str, Operand]) -> None:
        super().__init__(keys)
        self.entries = entries


class Filtered:
    """A list whose length depends on the board: each item counts only where its test holds.

    If it `is_packed`, the items that count always come first.
    """

    def __init__(self, items: list[Guarded], is_packed: bool = False) -> None:
        self._items = items
        self.is_packed = is_packed

    @property
    def items(self) -> list[Guarded]:
        return self._items


def as_list(items: list[Guarded], is_packed: bool = False) -> Operand:
    """A plain list if every item is always there, and else a Filtered."""
    if all(present is TRUE or present == TRUE for present, _ in items):
        return [item for _, item in items]
    return Filtered(items, is_packed)


def is_list(operand: Operand) -> bool:
    """Whether the operand is a list of known length, which a Filtered is not."""
    return isinstance(operand, _LIST_TYPES)


def is_any_list(operand: Operand) -> bool:
    """Whether the operand is a list, filtered or not."""
    return is_list(operand) or isinstance(operand, Filtered)


def as_known_list(operand: Operand) -> Sequence[Operand]:
    """The operand, which must be a list of known length."""
    if isinstance(operand, Filtered):
        raise Mistake("the length of this list depends on the board, which is not possible here")
    if not isinstance(operand, _LIST_TYPES):
        raise Mistake(f"a list is needed here, not {describe_kind(operand)}")
    return operand


def length(items: Sequence[Operand]) -> int:
    """Like len(), which overflows on a long range."""
    return values.size(values.ascending(items)) if isinstance(items, range) else len(items)


def describe_kind(operand: Operand) -> str:
    """What the operand is, in words that can follow 'not' in a message."""
    if operand is None or isinstance(operand, Maybe):
        return "a blank or a hole; skip those with 'if x is not None'"
    if isinstance(operand, Text):
        return "text" if operand.word is None else f"the text {_described(operand.word)}"
    return "a number" if isinstance(operand, NUMBER_TYPES) else "a list"


def _described(word: str) -> str:
    """A word of digits is seldom meant as text, and the likeliest cause is worth naming."""
    quoted = repr(clipped(word))
    return f"{quoted} (in a map, one entry that is no number makes all text)" if word.isdigit() else quoted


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
    """The operand, which must be a constant. `role` names it in the message, as in 'a divisor'."""
    node = as_node(operand)
    if not isinstance(node, Const):
        raise Mistake(f"{role} must be a constant, and this one depends on the board")
    return node.value


def as_test(operand: Operand) -> Node:
    """Python's truth, except of a list: that is nearly always a missing all() or any()."""
    if isinstance(operand, NUMBER_TYPES):
        return build.truth(as_node(operand))
    if operand is None:
        return FALSE
    if isinstance(operand, Text):
        return Const(int(operand.word != ""))
    if isinstance(operand, Maybe):
        return build.all_of([operand.test, as_test(operand.item)])
    raise Mistake("this is a list, where a condition is needed; did you mean all(...) or any(...)?")


def as_guarded(operand: Operand) -> Guarded:
    """The test that the operand is not None, and what it is then."""
    if isinstance(operand, Maybe):
        return operand.test, operand.item
    return (FALSE if operand is None else TRUE), operand


def word_of(operand: Operand) -> str | None:
    """The text that the operand is, if it is a constant one."""
    return operand.word if isinstance(operand, Text) else None


def number_of(operand: Operand) -> int | None:
    """The number that the operand is, if it is a constant one."""
    if isinstance(operand, Const):
        return operand.value
    return int(operand) if isinstance(operand, int) else None


def _code_of(text: Text) -> Node:
    if text.code is None:
        raise Mistake(f"{text.word!r} is neither a tile nor a quoted text, so only ==, != and in compare it")
    return text.code


def comparable(operands: Sequence[Operand]) -> list[Node]:
    """Operands that are all numbers or all text, as trees."""
    texts = [operand for operand in operands if isinstance(operand, Text)]
    if not texts:
        return [as_node(operand) for operand in operands]
    if len(texts) == len(operands):
        return [_code_of(text) for text in texts]
    for operand in operands:
        if not isinstance(operand, Text):
            as_node(operand)  # which refuses a list or a blank
    if any(text.word is None for text in texts):
        raise Mistake("this board's tiles are text, so compare them with text in quotes, such as '0'")
    raise Mistake(f"{describe_kind(texts[0])} meets a number here; write numbers without quotes")


def typed_like(model: Operand, node: Node) -> Operand:
    """The node as an operand: text if the model is text, and otherwise a number."""
    return Text(node) if isinstance(model, Text) else node
