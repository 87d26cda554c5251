"""Times each option against a plain run of the same graph and number of parts, on one thread of the CPU."""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import cases

# Words in capitals name files that `write_inputs` makes, or a machine of that many parts.
OPTIONS = {
    "imbalance 0.01": "--imbalance 0.01",
    "imbalance 0": "--imbalance 0",
    "connected": "--connected",
    "few neighbours": "--few-neighbours",
    "volume": "--objective volume",
    "degree as a weight": "--balance-degree",
    "hierarchy": "--hierarchy MACHINE",
    "fixed": "--fixed FIXED",
    "from an overload": "--from OVERLOADED",
    "from an overload, C given": "--from OVERLOADED --migration-cost 0.001",
    "from one part": "--from ZEROS",
    "from round robin": "--from DEALT",
    "connected, fixed": "--connected --fixed FIXED",
    "connected, hierarchy": "--connected --hierarchy MACHINE",
    "connected, degree, tight": "--connected --balance-degree --imbalance 0.01",
    "all shapes, tight": "--connected --few-neighbours --objective volume --imbalance 0.01",
}
Result = dict[str, Any]


def partition(program: Path, graph: str, parts: int, flags: list[str], output: Path) -> Result:
    command = [str(program), "partition", graph, str(parts), "--device", "cpu", "--threads", "1", "--json", "--details"]
    done = subprocess.run([*command, "-o", str(output), *flags], capture_output=True, text=True, check=False)
    if done.returncode not in (0, 3):
        raise SystemExit(done.stderr)
    result: Result = json.loads(done.stdout)
    return result


def write_inputs(folder: Path, plain: list[int], parts: int) -> dict[str, str]:
    """In the overloaded start, part 0 has taken over the first half of part 1."""
    rng = random.Random(1)
    ones = [v for v, part in enumerate(plain) if part == 1]
    middle = ones[len(ones) // 2]
    files = {
        "OVERLOADED": [0 if part == 1 and v < middle else part for v, part in enumerate(plain)],
        "ZEROS": [0] * len(plain),
        "DEALT": [v % parts for v in range(len(plain))],
        "FIXED": [rng.randrange(parts) if rng.random() < 0.001 else -1 for _ in plain],
    }
    for name, labels in files.items():
        (folder / name).write_text("".join(f"{label}\n" for label in labels))
    machine = f"2:{parts // 2}" if parts % 2 == 0 else str(parts)
    return {name: str(folder / name) for name in files} | {"MACHINE": machine}


def seconds(result: Result) -> float:
    """Without reading, and without the measures that `--details` adds."""
    return float(sum(result["seconds"][phase] for phase in ("ingest", "coarsen", "initial", "refine")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("graphs", nargs="+", help="as for run.py")
    add("--only", nargs="+", default=[], metavar="NAME", help="just these graphs, in the suite or not")
    add("--parts", nargs="+", type=int, default=[8, 64], metavar="K")
    add("--options", nargs="+", choices=OPTIONS, default=list(OPTIONS))
    add("--program", type=Path, default=Path(__file__).resolve().parents[1] / "build/bin/kerf")
    arguments = parser.parse_args()
    ratios: dict[str, list[tuple[float, float, str]]] = {name: [] for name in arguments.options}
    print("| Instance | Option | Time | Launches | Cut | Volume | Pieces | Most neighbours | Moved | Feasible |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|---|")
    for graph in cases.find(arguments.graphs, arguments.only):
        with tempfile.TemporaryDirectory() as scratch:
            source, output = graph.readable(Path(scratch)), Path(scratch) / "labels"
            for parts in arguments.parts:
                instance = f"{graph.name}, k = {parts}"
                plain = partition(arguments.program, source, parts, [], output)
                words = write_inputs(Path(scratch), [int(word) for word in output.read_text().split()], parts)
                for name in arguments.options:
                    flags = [words.get(word, word) for word in OPTIONS[name].split()]
                    run = partition(arguments.program, source, parts, flags, output)
                    time, launches = seconds(run) / seconds(plain), run["launches"] / plain["launches"]
                    ratios[name].append((time, launches, instance))
                    print(
                        f"| {instance} | {name} | {time:.1f} | {launches:.1f} "
                        f"| {run['cut'] / max(plain['cut'], 1):.3f} | {run['volume'] / max(plain['volume'], 1):.3f} "
                        f"| {run['pieces']} | {max(run['by_part']['neighbours'])} "
                        f"| {run.get('moved_vertices', 0) / run['vertices']:.3f} | {run['feasible']} |",
                        flush=True,
                    )
    print("\n| Option | Time ratio | Worst instance | Launch ratio, worst |\n|---|--:|---|--:|")
    for name, runs in [*ratios.items(), ("All", [run for some in ratios.values() for run in some])]:
        mean = statistics.geometric_mean(time for time, _, _ in runs)
        worst, _, instance = max(runs)
        print(f"| {name} | {mean:.1f} | {worst:.1f} ({instance}) | {max(launches for _, launches, _ in runs):.1f} |")


if __name__ == "__main__":
    main()
