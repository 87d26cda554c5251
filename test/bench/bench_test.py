"""Checks the benchmark's arithmetic and runs each of its goals on a tiny graph. Usage: bench_test.py KERF_BENCH"""

import ctypes.util
import importlib.util
import json
import lzma
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parents[2] / "bench"
TRIANGLES = "6 7\n2 3\n1 3\n1 2 4\n3 5 6\n4 6\n4 5\n"
needs_metis = unittest.skipUnless(ctypes.util.find_library("metis"), "METIS is not installed")


class BenchTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def launch(self, arguments: str) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, "-B", BENCH / "run.py", "--program", sys.argv[1], "--json", "out.json"]
        command += ["--device", "cpu", "--threads", "1", "--seeds", "1", "--metis-seeds", "1", *arguments.split()]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def results(self, arguments: str) -> dict[str, Any]:
        run = self.launch(arguments)
        self.assertEqual(run.returncode, 0, run.stderr)
        self.printed = run.stdout
        return dict(json.loads((self.folder / "out.json").read_text()))

    def by_tool(self, arguments: str) -> dict[str, dict[str, Any]]:
        return {run["tool"]: run for run in self.results(arguments)["runs"]}

    def test_ratios_are_geometric_means_of_medians(self) -> None:
        cuts = {("metis", "a"): [100, 5000, 90], ("metis", "b"): [10], ("fast", "a"): [25], ("fast", "b"): [7, 9, 99]}
        common = {"parts": 2, "threads": 1, "imbalance": 0, "under_floor": False}
        runs = [
            common | {"tool": tool, "graph": graph, "cut": cut, "seconds": len(tool), "over_ceiling": cut == 99}
            for (tool, graph), values in cuts.items()
            for cut in values
        ]
        (self.folder / "in.json").write_text(json.dumps({"format": 1, "goal": ["--goal", "cut"], "runs": runs}))
        _, fast = self.results("--load in.json")["standings"]
        self.assertAlmostEqual(fast["quality_ratio"], (0.25 * 0.9) ** 0.5)
        self.assertAlmostEqual(fast["time_ratio"], 4 / 5)
        self.assertEqual((fast["worst_ratio"], fast["worst_instance"], fast["over_ceiling"]), (0.9, ["b", 2], 1))
        self.assertIn("measured with --goal cut", self.launch("--load in.json --goal volume").stderr)

    def test_results_of_an_earlier_release_open_whole(self) -> None:
        """format1.txt is what that release printed. Its phases had no serial and barrier times."""
        stored = Path(__file__).resolve().parent / "stored"
        shutil.copy(stored / "format1.json", self.folder)
        old, new = json.loads((stored / "format1.json").read_text()), self.results("--load format1.json")
        self.assertEqual(new["runs"], old["runs"])
        for before, after in zip(old["standings"], new["standings"], strict=True):
            for key, value in before.items():
                self.assertAlmostEqual(after[key], value, msg=key)
        without_new_columns = re.sub(r"(\| (Serial|At barriers|-) +){2}", "", self.printed)
        words = re.compile(r"[^\s|-]+")
        self.assertEqual(words.findall(without_new_columns), words.findall((stored / "format1.txt").read_text()))

    @needs_metis
    def test_a_folder_runs_the_graphs_that_its_index_marks(self) -> None:
        (self.folder / "two.graph.xz").write_bytes(lzma.compress(TRIANGLES.encode()))
        (self.folder / "other.graph").write_text(TRIANGLES)
        (self.folder / "INDEX.tsv").write_text("name\tin_suite\ntwo\tyes\nother\tno\n")
        runs = self.by_tool(". --tools metis default --parts 2")
        self.assertEqual([(tool, run["graph"]) for tool, run in runs.items()], [("metis", "two"), ("default", "two")])
        self.assertEqual((runs["default"]["cut"], runs["default"]["csr_bytes"]), (1, 4 * (7 + 14)))
        self.assertIn("Cut ratio", self.printed)

    @needs_metis
    @unittest.skipUnless(importlib.util.find_spec("matplotlib"), "matplotlib is not installed")
    def test_the_plot_names_each_tool(self) -> None:
        self.results("grid:8x8 --tools metis fast --parts 2 --plot cuts.svg")
        for label in ("kerf fast", "cut, METIS = 1", "instances within that factor"):
            self.assertIn(label, (self.folder / "cuts.svg").read_text())

    def test_scaling_tables(self) -> None:
        self.results("grid:4x4 grid:8x8 --tools fast --parts 2 --threads 1 2")
        self.assertRegex(self.printed, r"grid:4x4 +\| grid:8x8 +\| 2 +\| fast/2 +\| 4\.7 ")
        self.assertIn("Speed-up over 1 thread", self.printed)

    @needs_metis
    def test_goals_reach_the_tools_and_the_judge(self) -> None:
        for run in self.by_tool("grid:20x20 --parts 4 --goal weights").values():
            self.assertEqual(run["csr_bytes"], 4 * (401 + 1520 + 3 * 400))
        self.assertEqual(self.by_tool("grid:20x20 --parts 4 --goal connected")["default"]["pieces"], 4)
        self.assertEqual(self.results("grid:20x20 --parts 4 --goal volume")["metric"], "volume")
        moved = self.by_tool("grid:20x20 --parts 4 --goal repartition")["default"]
        self.assertFalse(moved["over_ceiling"])
        self.assertTrue(0 < moved["moved_vertices"] < 200, moved)

    @unittest.skipUnless(shutil.which("scotch_gmap"), "Scotch is not installed")
    def test_scotch_is_judged_on_the_same_machine(self) -> None:
        runs = self.by_tool("grid:16x1 --hierarchy 2:2 --distances 10:1")
        self.assertEqual((runs["scotch"]["hierarchy_cost"], runs["default"]["hierarchy_cost"]), (12, 12))
        self.assertRegex(self.printed, r"Versions: scotch \d")

    def test_the_cpu_stands_in_for_a_device(self) -> None:
        command = [sys.argv[1], "resident", "rmat:7", "--device", "cpu", "--parts", "4", "--repeats", "1"]
        printed = subprocess.check_output(command, text=True)
        self.assertIn("these are not GPU figures", printed)
        self.assertIn("the labels equal the CPU's", printed)

    def test_a_triangulation_is_a_recipe(self) -> None:
        run = self.by_tool("delaunay:500 --tools fast --parts 2")["fast"]
        self.assertEqual((run["vertices"], run["csr_bytes"]), (500, 4 * (501 + 2 * run["edges"])))
        self.assertTrue(1400 < run["edges"] <= 3 * 500 - 6, run)

    def test_mistakes_are_named(self) -> None:
        for arguments, cause in (
            ("absent.graph", "absent.graph is not a file"),
            ("grid:4 --tools fast", "'grid:4' is not a recipe"),
            ("small --only other", "not there: other"),
            ("small --plot cuts.doc", "--plot writes"),
            ("small --tools scotch", "needs --hierarchy"),
            ("small --goal weights --tools kaminpar", "only for --goal cut"),
        ):
            run = self.launch(arguments)
            self.assertNotEqual(run.returncode, 0)
            self.assertIn(cause, run.stderr)
            self.assertFalse((self.folder / "out.json").exists())


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
