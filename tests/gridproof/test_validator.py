"""The validator of a Kattis package needs only Python, and rules as `check --as kattis` does."""

import runpy
import sys
from collections import Counter
from io import BytesIO, TextIOWrapper
from random import Random

import pytest

import gridproof
from gridproof.api.judging import rule
from gridproof.generating.validator import EXIT_CODES

PACKAGES = {
    "swaps": ("sansu", {"distance": "1-3"}),
    "listed": ("sansu", {"size": 4, "params": {"modulus": 4}, "distance": "1-2"}),
    "shifts": ("shiftit", {"size": 3, "distance": "1-3"}),
    "codewars": ("shiftit", {"size": 3, "distance": "1-3", "notation": "codewars"}),
    "loopover": ("shiftit", {"size": 3, "moves": "shift-any", "distance": "1-2", "notation": "loopover"}),
    "colours": ("loopover", {"distance": "1-2"}),
    "costs": ("swapgame", {"size": 2, "move_cost": "a + b"}),
    "fills": ("magic", {"size": 3}),
    "texts": ("latin", {"size": 3, "values": "'ABC'"}),
}


@pytest.fixture
def validate(tmp_path, monkeypatch):
    """In this process, as starting one for each output would take too long."""

    def code(program, test, own, output, *flags):
        (tmp_path / "own").write_text(own)
        monkeypatch.setattr(
            sys, "argv", ["validate.py", str(test), str(tmp_path / "own"), str(tmp_path), *flags]
        )
        monkeypatch.setattr(sys, "stdin", TextIOWrapper(BytesIO(output.encode())))
        return program["validate"]()

    return code


def package_of(name, folder):
    puzzle, options = PACKAGES[name]
    gridproof.generate(puzzle, count=3, seed=1, tests=folder / "p", layout="kattis", **options)
    program = runpy.run_path(str(folder / "p/output_validators/gridproof/validate.py"))
    return program, sorted((folder / "p").rglob("*.in"))


def outputs(right, random):
    words = right.split()
    yield from (right, "impossible", "", "what", f"{right} 1", " ".join(words[:-1]), right.upper())
    if words[0].isdigit():
        yield " ".join([str(int(words[0]) + 1), *words[1:]])
        yield " ".join([str(int(words[0]) + 2), *words[1:]])
        yield " ".join([str(int(words[0]) + 2), words[-1], words[-1], *words[1:]])
    for _ in range(6):
        one, other = random.randrange(len(words)), random.randrange(len(words))
        changed = words[:]
        changed[one], changed[other] = changed[other], changed[one]
        yield " ".join(changed)


@pytest.mark.parametrize("name", PACKAGES)
def test_it_rules_as_the_command_does(name, validate, tmp_path):
    program, tests = package_of(name, tmp_path)
    puzzle, options = PACKAGES[name]
    options = {key: value for key, value in options.items() if key != "distance"}
    seen = Counter()
    for test in tests:
        right = test.with_suffix(".ans").read_text()
        for output in outputs(right, Random(0)):
            for is_required in False, True:
                ruling = rule(puzzle, test, output.encode(), right, require_optimal=is_required, **options)
                code = validate(program, test, right, output, *["--require-optimal"] * is_required)
                assert code == EXIT_CODES[ruling.verdict], (test.read_text(), output, ruling)
                seen[code] += 1
    assert seen[42] >= 6 and seen[43] >= 30


def test_a_fault_of_the_jury_is_not_the_contestants(validate, tmp_path):
    program, [test, *_] = package_of("shifts", tmp_path)
    right = test.with_suffix(".ans").read_text()
    cost, *moves = right.split()
    longer = " ".join([str(int(cost) + 2), "R1", "L1", *moves])
    assert validate(program, test, "", right) == validate(program, test, longer, right) == 42
    assert validate(program, test, right, longer, "--max-moves", cost) == 43
    assert not (tmp_path / "judgeerror.txt").exists()
    for own, output, flags in [
        ("0", right, []),
        ("impossible", right, []),
        ("", "impossible", []),
        ("", right, ["--require-optimal"]),
        (longer, right, ["--require-optimal"]),
    ]:
        assert validate(program, test, own, output, *flags) not in (42, 43)
        assert (tmp_path / "judgeerror.txt").read_text().startswith("jury error")
