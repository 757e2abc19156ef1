"""Run the benchmarks that are named, and print their figures as a Markdown table."""

from argparse import ArgumentParser
from importlib import import_module
from os.path import abspath

from benchmarks.harness import BENCHMARKS, machine

# Importing a group registers its benchmarks, and this is their order in the table.
_GROUPS = """solving shifting routing cubes filling comparing certifying proving engines modelling
    experimenting batching"""
for group in _GROUPS.split():
    import_module(f"benchmarks.{group}")

parser = ArgumentParser(prog="scripts/bench", description="Measure gridproof, and print a Markdown table.")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(BENCHMARKS)} (default: all)")
parser.add_argument("--drat-trim", metavar="PATH", help="the program to compare the proof checker with")
parser.add_argument("--cake-lpr", metavar="PATH", help="the program to compare the proof checker with")
parser.add_argument("--loopsolver", metavar="JAR", type=abspath, help="a peer for Shift It on 4×4 and 5×5")
parser.add_argument("--twsearch", metavar="PATH", type=abspath, help="a peer for Shift It: the C++ program")
parser.add_argument(
    "--boards", metavar="DIR", help="boards to use in place of seeded ones; see docs/figures.md"
)
parser.add_argument("--plot", metavar="FILE", help="draw `order-9` as an SVG of solved against time")
options = parser.parse_args()
unknown = set(options.names) - set(BENCHMARKS)
if unknown:
    parser.error(f"no benchmark is named {', '.join(unknown)}")

print(f"| Benchmark | Work | Measured ({machine()}) |\n|---|---|---|")
for name in options.names or BENCHMARKS:
    for work, figures in BENCHMARKS[name](options):
        print(f"| `{name}` | {work} | {figures} |", flush=True)
