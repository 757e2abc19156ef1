"""The command. It exits with 0 if all hold, 1 if one does not, and 2 if one cannot be checked here."""

import json
from collections.abc import Sequence

from .archive import FORMAT, unpack
from .basics import Machine, Rejected, Unreadable, require
from .claims import MALFORMED, establish, read_puzzle


def _check(path: str, machine: Machine) -> None:
    """What it prints of the certificate is JSON, in which no text can pass for another."""
    with open(path, "rb") as file:
        claim = unpack(file)
    print("puzzle:", *(f"    {json.dumps(k)}: {json.dumps(x)}" for k, x in claim.puzzle.items()), sep="\n")
    print("start:", *("    " + " ".join(map(json.dumps, row)) for row in claim.start), sep="\n")
    keys = "status", "cost", "lower_bound", "unique", "count", "distances"
    print("claim:", ", ".join(f"{key} {vars(claim)[key]}" for key in keys if vars(claim)[key] is not None))
    require(claim.format == FORMAT, "its format is older, so it needs the full `verify`", Unreadable)
    grounds = establish(read_puzzle(claim.puzzle, claim.start), claim, machine)
    if claim.board and claim.distances is None:
        print("checked by replay: each answer that it holds meets the rules, at the cost that it states")
    for (question, _), proof in zip(grounds, claim.proofs):
        within = "" if question.limit is None else f" as good as {question.limit * question.puzzle.sign}"
        denial = f"there is no {'other ' * bool(question.besides)}answer{within}"
        print(f"checked by {proof.evidence}:", "each distance" if proof.evidence == "table" else denial)


def main(paths: Sequence[str]) -> int:
    machine, codes = Machine(), []
    for path in paths:
        try:
            _check(path, machine)
            code, verdict = 0, f"verified: {path}"
        except Rejected as fault:
            code, verdict = 1, f"rejected: {path}: {fault}"
        except (Unreadable, OSError, MemoryError, *MALFORMED) as error:
            code, verdict = 2, f"not checked: {path}: {error}"
        print(verdict.encode("unicode_escape").decode())
        codes.append(code)
    return max(codes)
