"""`python -m benchmarks [NAME...]`: run all the benchmarks, or the named ones."""

import os
import sys
from importlib import import_module
from pathlib import Path

from imbbench.threads import ONE_THREAD


def main(names: list[str]) -> int:
    os.environ.update(ONE_THREAD)
    known = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
    if unknown := set(names) - set(known):
        print(f"No benchmark {', '.join(sorted(unknown))}. Choose from: {', '.join(known)}.", file=sys.stderr)
        return 2
    missed = False
    for name in names or known:
        for found in import_module(f"benchmarks.bench_{name}").measure():
            value = "-" if found.value is None else f"{found.value:.3g}"
            print(f"{found.what}: {value} (target {found.relation} {found.target:g}, {found.verdict})")
            print(f"    {found.detail}", flush=True)
            missed |= found.verdict == "MISSED"
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
