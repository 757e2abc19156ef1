"""Rule trees as MiniZinc expressions."""

from collections.abc import Sequence

from gridproof.models import values
from gridproof.models.primes import primes_between
from gridproof.models.rules import build, tree
from gridproof.models.rules.bounds import bounds
from gridproof.models.shape import Shape

# Each is a function of its arguments with no free variable, so it may stand under `not`.
HELPERS = {
    # One by one, since Debian's Gecode cannot read all of globals.mzn.
    "all_different": 'include "all_different.mzn";',
    "all_equal": 'include "all_equal.mzn";',
    "sort": 'include "sort_fn.mzn";',
    "floor_mod": "function var int: floor_mod(var int: x, int: m) = ((x mod m) + m) mod m;",
    "floor_div": "function var int: floor_div(var int: x, int: m) = x div m - bool2int(x mod m < 0);",
    "index_of": """% It counts from 0, and is the number of items if none has the value.
function var int: index_of(array[int] of var int: items, var int: value) =
  min(i in index_set(items))(if items[i] = value then i - 1 else length(items) endif);""",
    "has_runs": """predicate has_runs(array[int] of var bool: flags, array[int] of int: lengths) =
  let {
    set of int: I = index_set(flags);
    array[I] of var bool: begins = [flags[i] /\\ (i = 1 \\/ not flags[max(1, i - 1)]) | i in I];
  } in sum(begins) = length(lengths) /\\ forall(run in index_set(lengths))(
    sum(i in I)(flags[i] /\\ sum(j in 1..i)(begins[j]) = run) = lengths[run]);""",
    "one_piece": """function array[int] of var bool: spread(
  array[int] of var bool: reached, array[int] of var bool: flags, array[int] of set of int: beside, int: steps
) = if steps = 0 then reached else spread(
  [reached[i] \\/ (flags[i] /\\ exists(j in beside[i])(reached[j])) | i in index_set(flags)],
  flags, beside, steps - 1
) endif;
predicate one_piece(array[int] of var bool: flags, array[int] of set of int: beside) =
  let {
    set of int: I = index_set(flags);
    array[I] of var bool: first = [flags[i] /\\ not exists(j in 1..i - 1)(flags[j]) | i in I];
    array[I] of var bool: reached = spread(first, flags, beside, length(flags) - 1);
  } in forall(i in I)(flags[i] -> reached[i]);""",
}


def as_set(choices: values.Values) -> str:
    """A set of integers."""
    if choices and values.size(choices) == choices[-1] - choices[0] + 1:
        return f"{choices[0]}..{choices[-1]}"
    if isinstance(choices, range) and choices:
        return f"{{{choices[0]} + {choices.step} * i | i in 0..{values.size(choices) - 1}}}"
    return f"{{{', '.join(map(str, choices))}}}"


class Writer:
    """Writes trees whose cells have these names. `helpers` gathers those that they need."""

    def __init__(self, cells: Sequence[str], tiles: values.Values, helpers: set[str]) -> None:
        self._cells = cells
        self._domains = [tiles or (0,)] * len(cells)
        self._helpers = helpers
        self._slices: dict[tuple[int, ...], str] = {}

    @classmethod
    def of_grid(cls, shape: Shape, tiles: values.Values, helpers: set[str]) -> "Writer":
        """For a board called `grid`, whose whole rows and columns are written as slices."""
        writer = cls([f"grid[{row + 1}, {column + 1}]" for row, column in shape.places], tiles, helpers)
        if not shape.holes:
            size, width = shape.size, shape.width
            slices = {
                range(row * width, (row + 1) * width): f"grid[{row + 1}, ..]" for row in range(shape.height)
            }
            slices |= {range(column, size, width): f"grid[.., {column + 1}]" for column in range(width)}
            if shape.height == width > 1:
                slices[range(0, size, width + 1)] = "[grid[i, i] | i in ROW]"
                slices[range(width - 1, size - 1, width - 1)] = f"[grid[i, {width + 1} - i] | i in ROW]"
            slices[range(size)] = "array1d(grid)"
            writer._slices = {tuple(cells): text for cells, text in slices.items() if len(cells) > 1}
        return writer

    def _slice(self, items: Sequence[tree.Node]) -> str | None:
        return self._slices.get(tuple(item.index if isinstance(item, tree.Cell) else -1 for item in items))

    def _numbers(self, items: Sequence[tree.Node]) -> str:
        return self._slice(items) or f"[{', '.join(map(self.number, items))}]"

    def _tests(self, items: Sequence[tree.Node]) -> str:
        return f"[{', '.join(map(self.test, items))}]"

    def _call(self, helper: str, *arguments: object) -> str:
        self._helpers.add(helper)
        return f"{helper}({', '.join(map(str, arguments))})"

    def _factor(self, node: tree.Node) -> str:
        """In brackets, unless it binds as tightly as a name does."""
        is_loose = isinstance(node, tree.Sum | tree.Product | tree.Quotient | tree.Remainder)
        text = self.number(node)
        return f"({text})" if (is_loose and not self._is_slice_sum(node)) or text.startswith("-") else text

    def _is_slice_sum(self, node: tree.Node) -> bool:
        is_plain = isinstance(node, tree.Sum) and set(node.weights) == {1} and not node.constant
        return is_plain and self._slice(tree.children(node)) is not None

    def _sum(self, node: tree.Sum) -> str:
        if self._is_slice_sum(node):
            return f"sum({self._slice(node.items)})"
        terms = [
            {1: "", -1: "-"}.get(weight, f"{weight} * ") + self._factor(item)
            for weight, item in zip(node.weights, node.items)
        ]
        return " + ".join([*terms, str(node.constant)] if node.constant else terms).replace("+ -", "- ")

    def number(self, node: tree.Node) -> str:
        """The tree as an integer. MiniZinc's own division rounds towards 0, and Python's down."""
        match node:
            case tree.Const(value):
                return str(value)
            case tree.Cell(index):
                return self._cells[index]
            case tree.Sum():
                return self._sum(node)
            case tree.Product(items):
                return " * ".join(map(self._factor, items))
            case tree.Quotient(item, divisor) | tree.Remainder(item, divisor):
                word = "div" if isinstance(node, tree.Quotient) else "mod"
                if bounds(item, self._domains)[0] < 0:
                    return self._call(f"floor_{word}", self.number(item), divisor)
                return f"{self._factor(item)} {word} {divisor}"
            case tree.Max((item, _, _)) if node == build.absolute(item):
                return f"abs({self.number(item)})"
            case tree.Max(items):
                return f"max({self._numbers(items)})"
            case tree.If(test, then, otherwise):
                return f"if {self.test(test)} then {self.number(then)} else {self.number(otherwise)} endif"
            case tree.Element(index, items):
                place = self.number(build.weighted([(1, index)], 1))
                low, high = bounds(index, self._domains)
                if low < 0 or high >= len(items):
                    place = f"max(1, min({place}, {len(items)}))"
                return f"{self._numbers(items)}[{place}]"
            case tree.Find(items, value):
                return self._call("index_of", self._numbers(items), self.number(value))
            case tree.Ranked(items, rank):
                return self._call("sort", self._numbers(items)) + f"[{rank + 1}]"
        return f"bool2int({self.test(node)})"

    def test(self, node: tree.Node) -> str:
        """The tree as a Boolean."""
        match node:
            case tree.Const(value):
                return "true" if value else "false"
            case tree.Equal((left, right)):
                return f"{self.number(left)} = {self.number(right)}"
            case tree.Distinct((left, right)):
                return f"{self.number(left)} != {self.number(right)}"
            case tree.Equal(items):
                return self._call("all_equal", self._numbers(items))
            case tree.Distinct(items):
                return self._call("all_different", self._numbers(items))
            case tree.AtMost(left, right):
                return f"{self.number(left)} <= {self.number(right)}"
            case tree.Not(tree.AtMost(left, right)):
                return f"{self.number(right)} < {self.number(left)}"
            case tree.Member(item, choices):
                return (
                    f"{self._factor(item)} in {as_set(values.between(choices, *bounds(item, self._domains)))}"
                )
            case tree.Prime(item):
                return f"{self._factor(item)} in {as_set(primes_between(*bounds(item, self._domains)))}"
            case tree.Not(item):
                return f"not ({self.test(item)})"
            case tree.AllOf(items):
                return "(" + " /\\ ".join(map(self.test, items)) + ")"
            case tree.AnyOf(items):
                return "(" + " \\/ ".join(map(self.test, items)) + ")"
            case tree.Runs(items, lengths):
                return self._call("has_runs", self._tests(items), list(lengths))
        assert isinstance(node, tree.Connected)
        beside = (as_set(values.ascending(other + 1 for other in others)) for others in tree.adjacency(node))
        return self._call("one_piece", self._tests(node.items), f"[{', '.join(beside)}]")
