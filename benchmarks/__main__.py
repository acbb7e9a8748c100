"""Run each case in a process of its own, and print Markdown tables."""

import argparse
import compileall
import importlib
import json
import pkgutil
import subprocess
import sys

from benchmarks import report, suites
from benchmarks.cases import CASES


def chosen_cases(suite_names, words):
    for suite in suite_names:
        module = f"{suites.__name__}.{suite}"
        importlib.import_module(module)
        makers = {name: getattr(make, "func", make) for name, make in CASES.items()}  # Partials.
        own = (name for name, make in makers.items() if make.__module__ == module)
        yield from ((module, name) for name in own if words in name)


def main():
    every_suite = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(every_suite))
    parser.add_argument("-k", default="", metavar="WORDS", help="only cases with this in the name")
    options = parser.parse_args()
    for folder in ("markov_core", "pages"):  # As installing does, and as the peers have it.
        compileall.compile_dir(folder, quiet=1)
    results, failed = {}, []
    for module, name in list(chosen_cases(options.suites or every_suite, options.k)):
        print(name, file=sys.stderr, flush=True)
        command = [sys.executable, "-m", "benchmarks.measure", module, name]
        run = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        if run.returncode:
            failed.append(name)
            continue
        figures = json.loads(run.stdout.splitlines()[-1])
        results.setdefault(module.rpartition(".")[2], {})[name] = figures
        if isinstance(figures, dict) and figures["agrees"] is False:
            failed.append(name)
    for suite, found in results.items():
        print(f"### {suite}\n\n{report.tables(found)}\n")
    if failed:
        sys.exit("Failed or disagreed: " + "; ".join(failed))


main()
