"""Checks that includes run one way: a layer may include only its own files and those of the layers before it.

The clients of the public API may include nothing of the layers, and no layer anything of theirs.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = [
    "src/core",
    "src/exec",
    "src/graph",
    "src/partition",
    "src/coarsen",
    "src/initial",
    "src/refine",
    "src/ordering",
    "src/drivers",
    "src/io",
    "src/api",
    "cuda",
]
CLIENTS = ["compat", "python", "examples"]
INCLUDE = re.compile(r'\s*#\s*include\s*["<](.+?)[">]')
SUFFIXES = {".c", ".h", ".cpp", ".hpp", ".cu", ".cuh"}


def folder_of(path: Path, root: Path) -> str | None:
    return next((folder for folder in LAYERS + CLIENTS if path.is_relative_to(root / folder)), None)


def may_include(own: str, other: str) -> bool:
    if own in CLIENTS or other in CLIENTS:
        return own == other
    return LAYERS.index(other) <= LAYERS.index(own)


def faults(root: Path) -> Iterator[str]:
    search_path = [root / folder for folder in ["src", "cuda", *CLIENTS]]
    for source in sorted(path for folder in search_path for path in folder.rglob("*") if path.suffix in SUFFIXES):
        name = source.relative_to(root)
        own = folder_of(source, root)
        if own is None:
            yield f"{name}: is in no layer"
            continue
        for number, line in enumerate(source.read_text().splitlines(), 1):
            if not (include := INCLUDE.match(line)):
                continue
            places = ((folder / include[1]).resolve() for folder in [source.parent, *search_path])
            header = next((place for place in places if place.is_file()), None)
            other = None if header is None else folder_of(header, root)
            if other is not None and not may_include(own, other):
                yield f"{name}:{number}: {own} may not include {include[1]}, which is in {other}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, nargs="?", default=Path(__file__).parents[1])
    found = list(faults(parser.parse_args().root.resolve()))
    print("\n".join(found) or "includes run one way")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
