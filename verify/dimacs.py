"""Read a certificate's formula, within limits."""

import io
import re
from dataclasses import dataclass, field

from gridproof.models.cnf.formula import MAX_CLAUSES
from gridproof.verify.replay import Rejected

_LONGEST_LINE = 1 << 24
_HEADER = re.compile(rb"p cnf +(\d{1,9}) +(\d{1,9})\s*")


@dataclass
class Dimacs:
    """A formula as its file gives it. `names` are those of the variables, from the `c var` comments."""

    variables: int = 0
    stated_clauses: int | None = None  # None until the header is read
    names: dict[int, str] = field(default_factory=dict)
    clauses: list[list[int]] = field(default_factory=list)


def _read_line(line: bytes, dimacs: Dimacs) -> None:
    """Add what the line says to the formula. Raises ValueError if it is not DIMACS."""
    if line.startswith(b"c var "):
        _, _, variable, name = line.decode().rstrip("\r\n").split(" ", 3)
        dimacs.names[int(variable)] = name
    elif line.startswith(b"c") or line.isspace():
        return
    elif dimacs.stated_clauses is None:
        header = _HEADER.fullmatch(line)
        if header is None:
            raise ValueError
        dimacs.variables = int(header[1])
        dimacs.stated_clauses = int(header[2])
    else:
        clause = list(map(int, line.split()))
        terminator = clause.pop()
        if terminator != 0 or 0 in clause or max(map(abs, clause), default=0) > dimacs.variables:
            raise ValueError
        dimacs.clauses.append(clause)


def read_dimacs(data: bytes) -> Dimacs:
    """Read a formula with one clause a line, as gridproof writes it, or raise Rejected."""
    dimacs = Dimacs()
    for number, line in enumerate(io.BytesIO(data), 1):
        if len(line) > _LONGEST_LINE or len(dimacs.clauses) > MAX_CLAUSES or len(dimacs.names) > MAX_CLAUSES:
            raise Rejected("formula.cnf is larger than any formula that gridproof builds")
        try:
            _read_line(line, dimacs)
        except ValueError:
            raise Rejected(f"line {number} of formula.cnf is not DIMACS") from None

    are_names_declared = all(1 <= variable <= dimacs.variables for variable in dimacs.names)
    if dimacs.stated_clauses != len(dimacs.clauses) or dimacs.variables == 0 or not are_names_declared:
        raise Rejected("the header of formula.cnf does not match its clauses and names")
    # The proof checker takes memory for every variable that is declared.
    if dimacs.variables > min(len(data) + 10**6, 4 * MAX_CLAUSES):
        raise Rejected("formula.cnf declares far more variables than it could use")
    return dimacs
