"""Holds the modelled GPU cost and the cuts on generated graphs. Neither depends on the machine.

Usage: budgets_test.py KERF_BENCH [TEST...]
"""

import json
import subprocess
import sys
import unittest
from statistics import geometric_mean

PROGRAM = sys.argv[1]

COUNTS = ("milliseconds", "critical_barriers", "serial_moves", "items", "launches", "host_waits")
# A change of labels alone moves a count by up to a tenth, so each limit is that far above what was last seen.
BUDGETS = {
    "delaunay:262144": (9.2, 1_200, 1_900, 5_400_000, 560, 50),
    "delaunay:262144 --preset fast": (7.0, 850, 1_600, 2_700_000, 510, 62),
    "grid:80x80x80": (13, 1_400, 2_400, 16_000_000, 740, 92),
    "rmat:16:16": (21, 4_500, 2_400, 12_400_000, 830, 170),
    "delaunay:131072 --parts 1024": (18, 2_500, 5_100, 16_000_000, 810, 60),
    "delaunay:131072 --parts 2": (13, 2_100, 2_200, 1_200_000, 810, 93),
    "delaunay:65536 --goal weights": (12.5, 2_100, 3_200, 3_000_000, 570, 48),
    "rmat:14:8 --goal weights": (18, 2_300, 5_200, 4_900_000, 560, 60),
    "delaunay:65536 --hierarchy 4:8:2": (28, 6_700, 3_100, 5_300_000, 1_400, 140),
    "delaunay:40000": (9.7, 1_800, 1_700, 2_600_000, 420, 46),
    "delaunay:40000 --ordering": (1, 1, 1, 1, 1, 1),
    "grid:500x500": (9.8, 1_400, 2_500, 3_600_000, 580, 62),
}

CUT_GRAPHS = ("grid:120x120", "grid:24x24x24", "delaunay:16384", "geometric:16384:3", "rmat:12:8")
# The geometric mean over those graphs, k = 2, 8 and 64, and the seeds. Lower a figure when a change earns it.
CUTS = {"fast": 1783, "default": 1710, "strong": 1666}
SEEDS = {"fast": 6, "default": 6, "strong": 1}
TOLERATED_LOSS = 0.01


def bench(*arguments):
    output = subprocess.check_output([PROGRAM, *arguments], text=True)
    return [json.loads(line) for line in output.splitlines()]


def mean_cut(preset):
    options = ["--preset", preset, "--parts", "2,8,64", "--seeds", str(SEEDS[preset]), "--threads", "1"]
    runs = [run for graph in CUT_GRAPHS for run in bench("run", graph, "--device", "cpu", *options)]
    return geometric_mean(run["cut"] for run in runs)


class Model(unittest.TestCase):
    def test_counts_stay_within_their_budgets(self):
        for problem, limits in BUDGETS.items():
            [figures] = bench("model", *problem.split(), "--json")
            for count, limit in zip(COUNTS, limits, strict=True):
                with self.subTest(problem=problem, count=count):
                    self.assertGreater(figures[count], 0)
                    self.assertLessEqual(figures[count], limit)


class Cuts(unittest.TestCase):
    def test_no_preset_has_lost_cut(self):
        for preset, recorded in CUTS.items():
            with self.subTest(preset=preset):
                self.assertLess(mean_cut(preset), recorded * (1 + TOLERATED_LOSS))


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
