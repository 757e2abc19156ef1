"""The checker's modules as one plain file, which a bare Python runs."""

import ast
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from gridproof.verify.certificate import zipped

_FOLDER = Path(__file__).with_name("checker")
# Each stands after those that it imports.
_MODULES = """__init__ basics terms rules grid puzzle equations group obstacles potentials tree search
    exhaustion census lrat encoding archive claims""".split()  # noqa: SIM905
_START = b"""import checker, sys
sys.exit(checker.main(sys.argv[1:] or ["CERTIFICATE..."]))
"""


def _joined(paths: Sequence[Path]) -> str:
    """The texts, set single-spaced. Their imports of each other go, and the others stand once, at the top."""
    parts = []
    imported: dict[str, set[str]] = defaultdict(set)  # by module; a whole one is under ""
    for path in paths:
        text = path.read_text(encoding="utf-8")
        imports = [node for node in ast.parse(text).body if isinstance(node, ast.Import | ast.ImportFrom)]
        for node in imports:
            module = (node.module or "") if isinstance(node, ast.ImportFrom) else ""
            if not getattr(node, "level", 0) and not module.startswith("gridproof"):
                imported[module].update(alias.name for alias in node.names)
        lines = text.splitlines(keepends=True)
        if imports:
            del lines[imports[0].lineno - 2 : imports[-1].end_lineno]
        parts.append("".join(lines))
    lines = [f"import {module}\n" for module in sorted(imported.pop(""))]
    lines += [
        f"from {module} import {', '.join(sorted(names))}\n" for module, names in sorted(imported.items())
    ]
    return "\n".join([parts[0], "".join(lines), *parts[1:]]).replace("\n\n\n", "\n\n")


def with_checker(program: Path) -> str:
    """The source of a program that imports only the checker, with all that it needs."""
    return _joined([*(_FOLDER / f"{name}.py" for name in _MODULES), program])


def checker_file() -> bytes:
    """A zip file that Python can run. Nothing in it is compressed, so it reads as text too."""
    source = with_checker(_FOLDER / "main.py").encode()
    return zipped({"checker.py": source, "__main__.py": _START}, zipfile.ZIP_STORED)
