"""Prints ours beside the peers as Markdown tables. Each suite is a module of `suites`."""

import argparse
import pkgutil
from importlib import import_module
from pathlib import Path

from benchmarks import suites
from benchmarks.corpora import Corpora


def main() -> None:
    names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora; see docs/benchmarks.md")
    parser.add_argument("suites", nargs="*", help=f"default: all of {', '.join(names)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(names):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    for name in arguments.suites or names:
        print(f"\n### {name}\n\n| measure | ours | peer | result |\n| --- | --- | --- | --- |")
        for line in import_module(f"benchmarks.suites.{name}").run(Corpora(arguments.data)):
            print(f"| {' | '.join(line)} |", flush=True)


if __name__ == "__main__":
    main()
