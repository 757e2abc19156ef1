"""Parse a rule into a Python syntax tree that holds only whitelisted forms. Nothing here or later runs it."""

import ast
import re
import warnings
from dataclasses import dataclass

from gridproof.models import deadline
from gridproof.models.errors import InputError, RuleError

MAX_LENGTH = 100_000
MAX_NESTING = 60
_WORK_TO_PARSE = 20  # besides a unit for each character

_VALUES = (ast.Constant, ast.Name, ast.List, ast.Tuple, ast.Set, ast.ListComp, ast.GeneratorExp)
_OPERATIONS = (ast.Subscript, ast.Call, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp)
_PARTS = (ast.Slice, ast.keyword, ast.comprehension, ast.Starred, ast.Load, ast.Store)
_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod, ast.Pow, ast.UAdd, ast.USub)
_LOGIC = (ast.Not, ast.boolop, ast.cmpop)
_ALLOWED = _VALUES + _OPERATIONS + _PARTS + _ARITHMETIC + _LOGIC

_NEED_BOUNDS = ("range", "min", "max", "sorted", "around", "where")
_KEYWORD = re.compile("wrap|diagonal ?=|default|reverse ?=|strict")  # as in wrap=True, whose = is right
_SPELLINGS = {"&&": "and", "||": "or", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-"}
_ADVICE: dict[type, str] = {
    ast.Div: "rules work on integers; use // for division",
    ast.BitXor: "^ is not part of the rule language; use ** for a power, or != for 'exactly one of two'",
    ast.BitAnd: "& is not part of the rule language; use 'and'",
    ast.BitOr: "| is not part of the rule language; use 'or'",
    ast.Invert: "~ is not part of the rule language; use 'not'",
    ast.Attribute: (
        "rules have no attributes or methods; to count, use sum(x == 1 for x in row), "
        "and for a position, min(i for i, x in enumerate(row) if x == 1)"
    ),
    ast.SetComp: "rules cannot build a set; use distinct(...) or equal(...)",
    ast.Lambda: "rules cannot define functions; use a comprehension",
}


@dataclass(frozen=True)
class Source:
    """An expression, and the key that it stands under, such as 'rule 2' or 'guard'."""

    where: str
    text: str
    root: ast.expr

    def error(self, at: ast.AST, problem: str) -> InputError:
        """An error that shows this expression, with carets under the part `at`."""
        start = self._column(getattr(at, "col_offset", 0))
        end = self._column(getattr(at, "end_col_offset", 0))
        return _error_at(self.where, self.text, start, end, problem)

    def _column(self, offset: int) -> int:
        """The syntax tree counts bytes, but carets count characters."""
        return len(self.text.encode()[:offset].decode(errors="ignore"))

    def strings(self) -> set[str]:
        """Every quoted text in the expression, and each character of one that is indexed."""
        deadline.spend(len(self.text))
        strings = set()
        for node in ast.walk(self.root):
            match node:
                case ast.Constant(str(text)):
                    strings.add(text)
                case ast.Subscript(ast.Constant(str(text))):
                    strings.update(text)
        return strings

    def looks_up(self) -> bool:
        """Whether an index, a range or a filter in it might depend on the board, and so need bounds."""
        deadline.spend(len(self.text))
        for node in ast.walk(self.root):
            is_index = isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Constant)
            if is_index or (isinstance(node, ast.Name) and node.id in _NEED_BOUNDS):
                return True
        return False

    def names(self) -> set[str]:
        """Every name in the expression, those of loop variables included."""
        deadline.spend(len(self.text))
        return {node.id for node in ast.walk(self.root) if isinstance(node, ast.Name)}


def _error_at(where: str, text: str, start: int, end: int, problem: str) -> InputError:
    """An error that shows the text, or a long one's nearby part, with carets from `start` to `end`."""
    skipped = max(0, start - 70)
    shown = text[skipped : skipped + 110]
    first = start - skipped
    last = min(end - skipped, len(shown))
    carets = " " * first + "^" * max(1, last - first)
    return RuleError(f"{where}: {problem}", [f"    {shown}", f"    {carets}"])


def _on_one_line(text: str) -> str:
    """The text without its comments and line breaks."""
    # Quoted text is matched too, and kept, so that a # inside it starts no comment.
    uncommented = re.sub(r"""("[^"\n]*"|'[^'\n]*')|#.*""", lambda found: found[1] or "", text)
    return re.sub(r"\s*[\n\r\t\f\xa0]\s*", " ", uncommented).strip()


def _advice(text: str, error: SyntaxError) -> str:
    """What to tell the author of a rule that is not Python."""
    has_lone_equals = re.search(r"(?<![=!<>])=(?!=)", text)
    if has_lone_equals and not _KEYWORD.search(text):
        return "= is not a comparison; did you mean ==?"
    for written, meant in _SPELLINGS.items():
        if written in text:
            return f"{written} is not part of the rule language; did you mean {meant!r}?"
    return f"{error.msg}; a rule is one Python expression, such as sum(rows[0]) == 15"


def parse(where: str, written: str) -> Source:
    """Parse the expression that is written under the key `where`, or raise InputError."""
    if len(written) > MAX_LENGTH:
        raise InputError(f"{where}: it is longer than the limit of {MAX_LENGTH:,} characters")
    deadline.spend(_WORK_TO_PARSE + len(written))
    text = _on_one_line(written)
    if not text:
        raise InputError(f"{where}: it is empty")
    try:
        with warnings.catch_warnings(action="ignore"):
            source = Source(where, text, ast.parse(text, mode="eval").body)
    except SyntaxError as error:
        column = min(error.offset - 1, len(text)) if error.offset else len(text)
        raise _error_at(where, text, column, column, _advice(text, error)) from None
    except (RecursionError, MemoryError):
        raise _error_at(where, text, 0, 0, "it nests too deeply; write a long sum with sum(...)") from None
    except ValueError:
        raise _error_at(where, text, 0, 0, "it holds a character that is not text") from None
    _check_forms(source)
    return source


def _is_searched(items: ast.Set, parent: ast.AST) -> bool:
    """Whether the braces end a comparison such as `x in {1, 2}`."""
    if not isinstance(parent, ast.Compare):
        return False
    return parent.comparators[-1] is items and isinstance(parent.ops[-1], ast.In | ast.NotIn)


def _check_forms(source: Source) -> None:
    """Refuse whatever is not on the whitelist, or nests too deeply."""
    waiting: list[tuple[ast.AST, ast.AST, int]] = [(source.root, source.root, 1)]
    while waiting:
        node, parent_place, depth = waiting.pop()
        # Some nodes, such as operators, have no place in the text. An error then points at their parent.
        place = node if hasattr(node, "col_offset") else parent_place
        fault = _find_fault(node, depth)
        if fault:
            raise source.error(place, fault)
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.Set) and not _is_searched(child, node):
                raise source.error(child, "braces may only follow 'in'; use a list, or distinct(...)")
            # a + b + c leans left in the syntax tree, but a reader sees no nesting in it.
            in_chain = isinstance(node, ast.BinOp) and child is node.left and isinstance(child, ast.BinOp)
            waiting.append((child, place, depth if in_chain else depth + 1))


def _find_fault(node: ast.AST, depth: int) -> str | None:
    """What is wrong with the node itself, if anything."""
    if not isinstance(node, _ALLOWED) or getattr(node, "is_async", False):
        return _ADVICE.get(type(node), "this is not part of the rule language")
    if isinstance(node, ast.Constant) and not isinstance(node.value, int | str | None):
        return "rules work on integers; write 10**6 rather than 1e6"
    loops = getattr(node, "generators", ())
    if depth + len(loops) > MAX_NESTING:
        return f"this nests deeper than the limit of {MAX_NESTING}"
    return None
