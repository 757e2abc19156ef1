"""Rule text to a Python syntax tree that holds only whitelisted forms. Nothing here or later runs it."""

import ast
import re
import warnings
from dataclasses import dataclass

from gridproof.models.errors import InputError, RuleError

MAX_LENGTH = 100_000
MAX_NESTING = 60

_ALLOWED = (
    *(ast.Constant, ast.Name, ast.List, ast.Tuple, ast.Set, ast.Subscript, ast.Slice, ast.Call, ast.keyword),
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.ListComp, ast.GeneratorExp),
    *(ast.comprehension, ast.Starred, ast.Load, ast.Store, ast.boolop, ast.cmpop),
    *(ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod, ast.Pow, ast.UAdd, ast.USub, ast.Not),
)
_ADVICE: dict[type, str] = {
    ast.Div: "rules work on integers; use // for division",
    ast.BitXor: "^ is not part of the rule language; use ** for a power, or != for 'exactly one of two'",
    ast.BitAnd: "& is not part of the rule language; use 'and'",
    ast.BitOr: "| is not part of the rule language; use 'or'",
    ast.Invert: "~ is not part of the rule language; use 'not'",
    ast.Attribute: "rules have no attributes or methods; to count, use sum(x == 1 for x in cells)",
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
        def column(name: str) -> int:
            return len(self.text.encode()[: getattr(at, name, 0)].decode(errors="ignore"))

        return _pointed(self.where, self.text, column("col_offset"), column("end_col_offset"), problem)

    def strings(self) -> set[str]:
        constants = (node.value for node in ast.walk(self.root) if isinstance(node, ast.Constant))
        return {value for value in constants if isinstance(value, str)}

    def names(self) -> set[str]:
        return {node.id for node in ast.walk(self.root) if isinstance(node, ast.Name)}


def _pointed(where: str, text: str, start: int, end: int, problem: str) -> InputError:
    skipped = max(0, start - 70)
    shown = text[skipped : skipped + 110]
    carets = "^" * max(1, min(end - skipped, len(shown)) - (start - skipped))
    return RuleError(f"{where}: {problem}\n    {shown}\n    {' ' * (start - skipped)}{carets}")


def _on_one_line(text: str) -> str:
    uncommented = re.sub(r"""("[^"\n]*"|'[^'\n]*')|#.*""", lambda found: found[1] or "", text)
    return re.sub(r"\s*[\n\r\t\f\xa0]\s*", " ", uncommented).strip()


def _advice(text: str, error: SyntaxError) -> str:
    if re.search(r"(?<![=!<>])=(?!=)", text) and "wrap" not in text:
        return "= is not a comparison; did you mean ==?"
    for written, meant in ("&&", "and"), ("||", "or"), ("≤", "<="), ("≥", ">="), ("≠", "!="), ("−", "-"):
        if written in text:
            return f"{written} is not part of the rule language; did you mean {meant!r}?"
    return f"{error.msg}; a rule is one Python expression, such as sum(rows[0]) == 15"


def parse(where: str, written: str) -> Source:
    if len(written) > MAX_LENGTH:
        raise InputError(f"{where}: it is longer than the limit of {MAX_LENGTH:,} characters")
    if not (text := _on_one_line(written)):
        raise InputError(f"{where}: it is empty")
    try:
        with warnings.catch_warnings(action="ignore"):
            source = Source(where, text, ast.parse(text, mode="eval").body)
    except SyntaxError as error:
        column = min((error.offset or len(text) + 1) - 1, len(text))
        raise _pointed(where, text, column, column, _advice(text, error)) from None
    except (RecursionError, MemoryError):
        raise _pointed(where, text, 0, 0, "it nests too deeply; write a long sum with sum(...)") from None
    except ValueError:
        raise _pointed(where, text, 0, 0, "it holds a character that is not text") from None
    _screen(source)
    return source


def _is_searched(items: ast.Set, parent: ast.AST) -> bool:
    if not isinstance(parent, ast.Compare):
        return False
    return parent.comparators[-1] is items and isinstance(parent.ops[-1], ast.In | ast.NotIn)


def _screen(source: Source) -> None:
    waiting: list[tuple[ast.AST, ast.AST, int]] = [(source.root, source.root, 1)]
    while waiting:
        node, place, depth = waiting.pop()
        place = node if hasattr(node, "col_offset") else place
        if not isinstance(node, _ALLOWED) or getattr(node, "is_async", False):
            raise source.error(place, _ADVICE.get(type(node), "this is not part of the rule language"))
        if isinstance(node, ast.Constant) and not isinstance(node.value, int | str | None):
            raise source.error(place, "rules work on integers; write 10**6 rather than 1e6")
        if depth + len(getattr(node, "generators", ())) > MAX_NESTING:
            raise source.error(place, f"this nests deeper than the limit of {MAX_NESTING}")
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.Set) and not _is_searched(child, node):
                raise source.error(child, "braces may only follow 'in'; use a list, or distinct(...)")
            # a + b + c leans left in the syntax tree, but a reader sees no nesting in it.
            in_chain = isinstance(node, ast.BinOp) and child is node.left and isinstance(child, ast.BinOp)
            waiting.append((child, place, depth + (not in_chain)))
