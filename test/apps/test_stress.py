import json
import resource
import signal
import subprocess
import time

from harness import BIN, ProgramTest


class Stress(ProgramTest):
    def test_outputs_stay_if_the_result_cannot_be_printed(self) -> None:
        graph, mesh = self.case("grid6x6.graph"), self.case("triangles.mesh")
        self.write("old", [0] * 36)
        for program, *arguments in (
            ["kerf", "partition", graph, 2, "-o", "old", "--json"],
            ["kerf", "partition", graph, 2, "--subdomains", "s"],
            ["kerf", "mesh", mesh, 2, "--save-graph", "dual.graph", "--json"],
            ["kerf", "order", graph, "-o", "old", "--json"],
            ["kerf", "evaluate", graph, "old", "--report", "r.html", "--json"],
            ["kerf", "convert", graph, "g.mtx"],
        ):
            before = self.files()
            with open("/dev/full", "w") as full:
                self.run_program(BIN / program, *arguments, stdout=full, code=1)
            self.assertEqual(self.files(), before, arguments)

    def test_a_signal_during_the_renames_leaves_all_files_new(self) -> None:
        parts = 1500
        graph, _ = self.grid(60)
        for part in range(parts):
            self.write(f"s.{part}", ["old"])
        command = [BIN / "kerf", "partition", graph, str(parts), "--subdomains", "s", "--preset", "fast", "-q"]
        with subprocess.Popen(command, cwd=self.folder) as process:
            while process.poll() is None and self.read("s.0") == "old\n":
                time.sleep(0.0005)
            process.send_signal(signal.SIGTERM)
        self.assertEqual({self.read(f"s.{part}").split()[0] for part in range(parts)}, {"subdomain"})
        self.assertEqual(list(self.folder.glob(".kerf-*")), [])

    def test_a_run_goes_on_with_the_threads_that_it_can_have(self) -> None:
        graph, _ = self.grid(300)
        self.kerf("partition", graph, 8, "-o", "expected", "--preset", "fast")

        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_AS, (400_000 * 1024,) * 2)

        for stack in ({}, {"OMP_STACKSIZE": "1G"}):
            flags = ["--preset", "fast", "--device", "cpu", "-o", "found"]
            self.kerf("partition", graph, 8, *flags, env={"OMP_NUM_THREADS": "64", **stack}, preexec_fn=limit)
            self.assertEqual(self.read("found"), self.read("expected"))

    def test_millions_of_parts_for_a_few_vertices_are_refused(self) -> None:
        self.refuses("10000000 parts for only 9 vertices", "partition", self.case("grid3x3.graph"), 10**7, "--json")

    def test_a_start_is_brought_up_to_the_default_floor(self) -> None:
        graph, _ = self.grid(100)
        before = self.json("partition", graph, 64, "--imbalance", 0, "-o", "start")
        weights = self.write("weights", [1 if part == 3 else 100 for part in self.labels("start")])
        for flags in ([], ["--migration-cost", 100], ["--connected"], ["--preset", "fast"]):
            result = self.json("partition", graph, 64, "--from", "start", "--vertex-weights", weights, *flags)
            self.assertGreaterEqual(result["smallest_part"], result["by_part"]["floors"][0][0], flags)
            self.assertLess(result["cut"], 1.05 * before["cut"], flags)

    def test_a_part_that_starves_is_named(self) -> None:
        # A path of 59 vertices and a lone one, which only a part of its own can hold in one piece.
        graph = self.write("g.graph", ["60 58", 2, *(f"{v - 1} {v + 1}" for v in range(2, 59)), 58, ""])
        run = self.kerf("partition", graph, 30, "--connected", "--imbalance", 0.5, "--json")
        self.assertEqual(json.loads(run.stdout)["warning"], "")
        run = self.kerf("partition", graph, 6, "--connected", "--imbalance", 0.2, "--json")
        self.assertRegex(run.stderr, r"warning: part \d weighs 1, 4 below its floor of 5")
        self.assertIn(json.loads(run.stdout)["warning"], run.stderr)
        self.assertIn(
            "below its floor", self.run_program(BIN / "kerf-gpmetis", "-contig", "-ufactor=200", graph, 6).stderr
        )

    def test_a_start_that_was_cut_short_is_refused(self) -> None:
        graph = self.case("grid3x3.graph")
        for rows in ([0, 1] * 4, ["id,part", *(f"{v},0" for v in range(1, 9))]):
            self.refuses("ends after 8 rows", "partition", graph, 2, "--from", self.write("start", rows))
        self.kerf("partition", graph, 2, "--from", self.write("start", [0, 1] * 4 + [-1]))
