"""Read a certificate's formula, within limits."""

import io
import re
from dataclasses import dataclass, field

from gridproof.models.cnf.formula import MAX_CLAUSES
from gridproof.verify.certificate import FORMULA
from gridproof.verify.replay import Rejected

_MOST_LINE = 1 << 24


@dataclass
class Dimacs:
    variables: int = 0
    names: dict[int, str] = field(default_factory=dict)
    clauses: list[list[int]] = field(default_factory=list)


def read_dimacs(data: bytes) -> Dimacs:
    """One clause a line, as gridproof writes it."""
    dimacs, stated = Dimacs(), None
    for number, line in enumerate(io.BytesIO(data), 1):
        try:
            if len(line) > _MOST_LINE or max(len(dimacs.clauses), len(dimacs.names)) > MAX_CLAUSES:
                raise Rejected(f"{FORMULA} is larger than any formula that gridproof builds")
            if line.startswith(b"c var "):
                _, _, variable, name = line.decode().rstrip("\r\n").split(" ", 3)
                dimacs.names[int(variable)] = name
            elif stated is None and (header := re.fullmatch(rb"p cnf +(\d{1,9}) +(\d{1,9})\s*", line)):
                dimacs.variables, stated = int(header[1]), int(header[2])
            elif not line.startswith(b"c") and (clause := list(map(int, line.split()))):
                if clause.pop() != 0 or 0 in clause or stated is None:
                    raise ValueError
                dimacs.clauses.append(clause)
        except ValueError:
            raise Rejected(f"line {number} of {FORMULA} is not DIMACS") from None
    if (
        stated != len(dimacs.clauses)
        or not 0 < min(dimacs.names, default=1) <= max(dimacs.names, default=1) <= dimacs.variables
    ):
        raise Rejected(f"the header of {FORMULA} does not match its clauses and names")
    if dimacs.variables > min(len(data) + 10**6, 4 * MAX_CLAUSES):
        raise Rejected(f"{FORMULA} declares far more variables than it could use")
    return dimacs
