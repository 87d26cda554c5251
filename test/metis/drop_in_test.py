"""libkerf_metis against METIS's contract. CTest runs each class on its own."""

import ctypes
import ctypes.util
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import unittest
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from caller import Metis, flattened
from fixtures import text_of

HERE = Path(__file__).parent
VARIANTS = ["kerf_metis", "kerf_metis64", "kerf_metis_521", "kerf_metis64_521", "kerf_metis64_master_double"]
OK, INPUT_ERROR, OTHER_ERROR = 1, -2, -4


def grid(side):
    def row(x, y):
        near = [(x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1)]
        return [b * side + a for a, b in near if 0 <= a < side and 0 <= b < side]

    return [row(x, y) for y in range(side) for x in range(side)]


GRID = grid(20)
# Quadrilaterals, every third one as two triangles. The last node is in no element.
CORNERS = [(v, v + 1, v + 14, v + 13) for v in range(13 * 12) if v % 13 < 12]
ELEMENTS = [part for i, quad in enumerate(CORNERS) for part in ([quad] if i % 3 else [quad[:3], (*quad[2:], quad[0])])]
NODES = 13 * 13 + 1


def case_rows(name: str) -> list[list[int]]:
    """The numbers below the header of a file that the programs' tests use too."""
    lines = text_of(name).splitlines()[1:]
    return [[int(word) for word in line.split()] for line in lines]


def from_zero(rows: list[list[int]]) -> list[list[int]]:
    return [[entry - 1 for entry in row] for row in rows]


def pieces(rows: list[list[int]], labels: list[int]) -> int:
    unseen, count = set(range(len(rows))), 0
    while unseen:
        count += 1
        frontier = [unseen.pop()]
        while frontier:
            v = frontier.pop()
            reached = {u for u in rows[v] if labels[u] == labels[v]} & unseen
            unseen -= reached
            frontier += reached
    return count


def cut(rows, labels):
    return sum(labels[v] != labels[u] for v, row in enumerate(rows) for u in row) // 2


def most_neighbours(rows: list[list[int]], labels: list[int]) -> int:
    pairs = {(labels[v], labels[u]) for v, row in enumerate(rows) for u in row if labels[v] != labels[u]}
    return max(Counter(part for part, _ in pairs).values())


def loads(labels, weights=None):
    totals = Counter()
    for v, label in enumerate(labels):
        totals[label] += 1 if weights is None else weights[v]
    return [totals[label] for label in sorted(totals)]


@contextmanager
def standard_error():
    """Yields a list that gets what the library printed."""
    printed, before = [], os.dup(2)
    with tempfile.TemporaryFile("w+") as file:
        os.dup2(file.fileno(), 2)
        try:
            yield printed
        finally:
            os.dup2(before, 2)
        file.seek(0)
        printed.append(file.read())


class Case(unittest.TestCase):
    metis = Metis()

    def assert_fails_with_labels(self, code, message, *arguments, **settings):
        with standard_error() as printed:
            run = self.metis.part_graph(*arguments, **settings)
        self.assertEqual(run.code, code, message)
        self.assertIn(message, printed[0])
        self.assertEqual(set(run.labels), set(range(arguments[1])), message)
        return run


class Variants(Case):
    def test_each_reads_its_own_widths_and_option_layout(self):
        settings = {"base": 1, "NUMBERING": 1, "SEED": 9, "UFACTOR": 100, "NCUTS": 2, "CONTIG": 1, "NITER": 5}
        runs = [Metis(name).part_graph(GRID, 3, tpwgts=[0.5, 0.25, 0.25], **settings) for name in VARIANTS]
        self.assertEqual(runs, [runs[0]] * len(VARIANTS))
        self.assertEqual((runs[0].code, runs[0].objective), (OK, cut(GRID, runs[0].labels)))
        for name in VARIANTS:
            self.metis = Metis(name)
            self.assertEqual(self.metis.mesh_rows([(0, 1, 2), (1, 2, 3)], 4, 2, base=1), [[1], [0]])
            for option in ("NITER", "NCUTS", "MINCONN", "CONTIG", "UFACTOR", "NUMBERING"):
                self.assert_fails_with_labels(INPUT_ERROR, f"METIS_OPTION_{option} ", grid(2), 2, **{option: -5})

    def test_each_exports_what_it_implements_and_nothing_else(self):
        functions = "PartGraphKway PartGraphRecursive PartMeshDual PartMeshNodal MeshToDual MeshToNodal"
        for name in VARIANTS:
            listing = subprocess.check_output(["nm", "-D", "--defined-only", Metis(name).path], text=True)
            addresses = {line.split()[2]: line.split()[0] for line in listing.splitlines()}
            for function in (f"METIS_{short}" for short in [*functions.split(), "NodeND", "SetDefaultOptions", "Free"]):
                fortran = [function.upper(), *(function.lower() + "_" * count for count in range(3))]
                self.assertEqual({addresses.pop(alias) for alias in fortran}, {addresses.pop(function)})
            others = ("NodeNDP", "ComputeVertexSeparator", "NodeRefine", "CacheFriendlyReordering")
            self.assertEqual(addresses.keys(), {f"METIS_{short}" for short in others})

    def test_the_other_width_is_named_and_nothing_is_written(self) -> None:
        for name, index, advice in (
            ("kerf_metis64", ctypes.c_int32, "32 needs"),
            ("kerf_metis", ctypes.c_int64, "64 needs"),
        ):
            metis = Metis(name)
            metis.index = index
            for base, rows in (
                (0, GRID),
                (1, GRID),
                (0, [[], [2], [1], [], []]),
                (0, [[], [], [], [4], [3], [], [], [], [], []]),
            ):
                with standard_error() as printed:
                    run = metis.part_graph(rows, 2, base=base)
                self.assertEqual((run.code, set(run.labels)), (INPUT_ERROR, {-7 - base}))
                self.assertIn(f"IDXTYPEWIDTH {advice}", printed[0])
            with standard_error() as printed:
                run = metis.part_mesh(ELEMENTS, NODES, 2)
                arrays = map(metis.indices, (len(ELEMENTS), NODES, *flattened(ELEMENTS), 0, [0, 0], [0, 0]))
                self.assertEqual(metis.library.METIS_MeshToNodal(*arrays), INPUT_ERROR)
            self.assertEqual((run.code, set(run.epart + run.npart)), (INPUT_ERROR, {-7}))
            self.assertEqual(printed[0].count(advice), 2)

    def test_a_32_bit_count_shows_by_what_follows_it(self) -> None:
        metis = Metis("kerf_metis64")
        metis.index = ctypes.c_int32
        arrays = [metis.indices(values) for values in (2, [1, 2], [0] * 3, *[None] * 4, 2, *[None] * 3, 0, [-7] * 4)]
        with standard_error() as printed:
            self.assertEqual(metis.library.METIS_PartGraphKway(*arrays), INPUT_ERROR)
        self.assertEqual(list(arrays[-1]), [-7] * 4)
        self.assertIn("32-bit", printed[0])

    def test_64_bit_weights_pass_32_bits(self):
        run = Metis("kerf_metis64").part_graph([[1], [0]], 2, vwgt=[1 << 40] * 2, adjwgt=[1 << 41] * 2)
        self.assertEqual((run.code, run.objective), (OK, 1 << 41))


class Graphs(Case):
    def test_both_methods_balance_and_report_their_cut(self):
        for method, ceiling in (("Kway", 51), ("Recursive", 50)):
            run = self.metis.part_graph(GRID, 8, method)
            self.assertEqual((run.code, run.objective), (OK, cut(GRID, run.labels)))
            self.assertLessEqual(max(loads(run.labels)), ceiling)
            self.assertLess(run.objective, 110)  # A regular tiling cuts 80.
            self.assertEqual(self.metis.part_graph(GRID, 8, method, base=1, NUMBERING=1), run)

    def test_targets_and_tolerances_hold_for_each_constraint(self):
        weights = [weight for v in range(400) for weight in (1, v % 5)]
        run = self.metis.part_graph(GRID, 2, ncon=2, vwgt=weights, tpwgts=[0.75, 0.7, 0.25, 0.3], ubvec=[1.02, 1.1])
        self.assertEqual(run.code, OK)
        for constraint, ceilings in enumerate([(306, 102), (616, 264)]):
            for load, ceiling in zip(loads(run.labels, weights[constraint::2]), ceilings, strict=True):
                self.assertLessEqual(load, ceiling)

    def test_the_tolerance_can_be_loosened(self):
        cliques = [[u for u in range(20) if u != v and (u < 12) == (v < 12)] for v in range(20)]
        self.assertGreater(self.metis.part_graph(cliques, 2).objective, 0)
        self.assertEqual(self.metis.part_graph(cliques, 2, UFACTOR=200).objective, 0)
        self.assertEqual(self.metis.part_graph(cliques, 2, UFACTOR=1, ubvec=[1.2]).objective, 0)

    def test_a_loose_tolerance_keeps_half_of_each_target(self) -> None:
        listed = case_rows("clusters640.graph")
        rows, weights = from_zero([row[::2] for row in listed]), [weight for row in listed for weight in row[1::2]]
        for method, ufactor in (("Recursive", 200), ("Kway", 5000)):
            sizes = loads(self.metis.part_graph(rows, 80, method, adjwgt=weights, UFACTOR=ufactor).labels)
            self.assertEqual(len(sizes), 80)
            self.assertGreaterEqual(min(sizes), 4)

    def test_a_tight_tolerance_scatters_no_fragments(self) -> None:
        rows = from_zero(case_rows("grid50x50.graph"))
        run = self.metis.part_graph(rows, 25, "Recursive")
        self.assertEqual((run.code, loads(run.labels), pieces(rows, run.labels)), (OK, [100] * 25, 25))
        self.assertLessEqual(most_neighbours(rows, run.labels), 8)
        self.assertLessEqual(run.objective, 466)  # What METIS gives.

    def test_minconn_relieves_the_busiest_part(self) -> None:
        rows = grid(90)
        plain, few = (self.metis.part_graph(rows, 150, MINCONN=on) for on in (0, 1))
        self.assertEqual((few.code, few.objective), (OK, cut(rows, few.labels)))
        self.assertLess(most_neighbours(rows, few.labels), most_neighbours(rows, plain.labels))
        self.assertLessEqual(few.objective, 1.03 * plain.objective)

    def test_contig_outranks_the_tolerance(self) -> None:
        river = case_rows("river.graph")
        rows, weights = from_zero([row[1:] for row in river]), [row[0] for row in river]
        run = self.metis.part_graph(rows, 32, vwgt=weights, CONTIG=1)
        self.assertEqual((run.code, pieces(rows, run.labels), run.objective), (OK, 32, 31))
        self.assertLessEqual(max(loads(run.labels, weights)), 1.462 * sum(weights) / 32)  # What METIS gives.
        star = [list(range(1, 40)), *[[0]] * 39]
        for method in ("Kway", "Recursive"):
            run = self.metis.part_graph(star, 4, method, CONTIG=1)
            self.assertEqual((run.code, sorted(loads(run.labels)), pieces(star, run.labels)), (OK, [1, 1, 1, 37], 4))

    def test_the_volume_counts_sizes(self):
        sizes = [1 + v % 3 for v in range(400)]
        run = self.metis.part_graph(GRID, 4, vsize=sizes, OBJTYPE=1)
        others = [{run.labels[u] for u in row} - {run.labels[v]} for v, row in enumerate(GRID)]
        self.assertEqual(run.objective, sum(size * len(parts) for size, parts in zip(sizes, others, strict=True)))

    def test_several_cuts_give_the_best_of_their_seeds(self):
        singles = [self.metis.part_graph(GRID, 7, SEED=seed) for seed in range(3, 7)]
        self.assertGreater(len({tuple(run.labels) for run in singles}), 1)
        self.assertEqual(self.metis.part_graph(GRID, 7, SEED=3, NCUTS=4), min(singles, key=lambda run: run.objective))

    def test_odd_graphs_succeed(self):
        for rows, parts, settings, used in [
            (GRID, 1, {}, 1),
            ([], 2, {}, 0),
            ([[]] * 6, 3, {}, 3),
            (grid(2), 9, {}, 4),
            ([[0, 1, 1], [2], [3], []], 2, {}, 2),
            (grid(3), 3, {"vwgt": [0] * 9, "adjwgt": [0] * 24}, 3),
            (grid(3), 3, {"ncon": 2}, 3),
        ]:
            run = self.metis.part_graph(rows, parts, **settings)
            self.assertEqual((run.code, len(set(run.labels))), (OK, used))
            self.assertLessEqual(set(run.labels), set(range(parts)))

    def test_a_cut_past_32_bits_does_not_wrap(self):
        self.assertEqual(self.metis.part_graph(grid(2), 2, adjwgt=[2**31 - 1] * 8).objective, 2**31 - 1)


class BadInput(Case):
    def test_a_bad_setting_is_replaced_by_its_default(self):
        good = self.metis.part_graph(GRID, 2).labels
        for message, settings in [
            ("UFACTOR", dict.fromkeys(self.metis.option_names[:8] + ["UFACTOR"], 0)),
            ("NUMBERING", {"base": 1, "NUMBERING": 2}),
            ("tpwgts", {"tpwgts": [3, 3]}),
            ("tpwgts", {"tpwgts": [float("nan"), 1]}),
            ("ubvec[0]", {"ubvec": [0.03]}),
        ]:
            self.assertEqual(self.assert_fails_with_labels(INPUT_ERROR, message, GRID, 2, **settings).labels, good)
        self.assert_fails_with_labels(INPUT_ERROR, "OBJTYPE", GRID, 2, "Recursive", OBJTYPE=1)

    def test_a_bad_graph_gets_blocks(self):
        for message, rows, settings in [
            ("99", [[1], [99], [], []], {}),
            ("-1", grid(2), {"vwgt": [1, -1, 1, 1]}),
            ("ncon is 0", grid(2), {"ncon": 0}),
        ]:
            run = self.assert_fails_with_labels(INPUT_ERROR, message, rows, 2, **settings)
            self.assertEqual(run.labels, [0, 0, 1, 1])

    def test_the_wrong_variant_is_suspected(self):
        with standard_error() as printed:
            self.assertEqual(self.metis.part_graph(GRID, 2, base=1).code, INPUT_ERROR)
        self.assertIn("metis.h", printed[0])

    def test_parts_that_cannot_be_connected(self):
        self.assert_fails_with_labels(OTHER_ERROR, "not connected", [[1], [0], [], []], 2, CONTIG=1)
        with standard_error() as printed:
            self.assertEqual(self.metis.part_graph([[1], [0], [], []], 2, "Recursive", CONTIG=1).code, OK)
        self.assertIn("warning: METIS_OPTION_CONTIG", printed[0])

    def test_null_pointers_and_no_parts(self):
        with standard_error():
            run = self.metis.part_graph(grid(2), 0)
            self.assertEqual((run.code, run.labels), (INPUT_ERROR, [-7] * 4))
            for absent in range(13):
                values = [4, 1, *flattened(grid(2)), None, None, None, 2, None, None, None, 0, [0] * 4]
                values[absent] = None
                code = self.metis.library.METIS_PartGraphKway(*map(self.metis.indices, values))
                self.assertEqual(code, INPUT_ERROR if absent in (0, 1, 2, 3, 7, 12) else OK, absent)
            for function in ("PartMeshDual", "PartMeshNodal", "MeshToDual", "MeshToNodal", "SetDefaultOptions"):
                self.assertEqual(self.metis.library[f"METIS_{function}"](*[None] * 13), INPUT_ERROR)


class Meshes(Case):
    def test_the_dual_gives_nodes_the_part_of_one_of_their_elements(self):
        weights = [len(element) for element in ELEMENTS]
        run = self.metis.part_mesh(ELEMENTS, NODES, 4, common=2, vwgt=weights)
        self.assertEqual((run.code, run.objective), (OK, cut(self.metis.mesh_rows(ELEMENTS, NODES, 2), run.epart)))
        self.assertLessEqual(max(loads(run.epart, weights)), 1.03 * sum(weights) / 4)
        held = {(node, part) for element, part in zip(ELEMENTS, run.epart, strict=True) for node in element}
        self.assertEqual(set(enumerate(run.npart)) - held, {(NODES - 1, -2)})
        self.assertEqual(self.metis.part_mesh(ELEMENTS, NODES, 4, common=2, vwgt=weights, base=1, NUMBERING=1), run)

    def test_the_nodal_gives_elements_the_part_of_one_of_their_nodes(self):
        run = self.metis.part_mesh(ELEMENTS, NODES, 5, PTYPE=0)
        self.assertEqual((run.code, run.objective), (OK, cut(self.metis.mesh_rows(ELEMENTS, NODES), run.npart)))
        self.assertEqual(loads(run.npart), [NODES // 5] * 5)
        for element, part in zip(ELEMENTS, run.epart, strict=True):
            self.assertIn(part, [run.npart[node] for node in element])

    def test_the_derived_side_is_balanced(self) -> None:
        quads = from_zero(case_rows("quads30x30.mesh"))
        self.assertLessEqual(
            set(loads(self.metis.part_mesh(quads, 961, 32).epart)), set(range(22, 31))
        )  # As from METIS.
        self.assertLessEqual(set(loads(self.metis.part_mesh(quads, 961, 32, common=2).npart)), set(range(28, 33)))

    def test_a_bad_mesh_gets_blocks(self):
        with standard_error():
            run = self.metis.part_mesh([(0, 1), (1, 4)], 4, 2, common=1)
        self.assertEqual((run.code, run.epart, run.npart), (INPUT_ERROR, [0, 1], [0, 0, 1, 1]))


class Environment(Case):
    def test_a_small_stack_will_do(self) -> None:
        def calls() -> list[int]:
            runs = [self.metis.part_graph(grid(8), 4, method, CONTIG=1) for method in ("Kway", "Recursive")]
            runs += [self.metis.part_mesh(ELEMENTS, NODES, 4, common, OBJTYPE=1) for common in (None, 2)]
            return [run.code for run in runs]

        self.addCleanup(threading.stack_size, threading.stack_size(64 << 10))
        with ThreadPoolExecutor(1) as thread:
            self.assertEqual(thread.submit(calls).result(), [OK] * 4)

    def test_silence_unless_asked(self):
        with standard_error() as printed:
            self.metis.part_graph(GRID, 2)
            with mock.patch.dict(os.environ, KERF_VERBOSE="1", KERF_DEVICE="cpu", KERF_THREADS="1"):
                self.metis.part_graph(GRID, 3)
        self.assertRegex(
            printed[0], r"\Akerf: METIS_PartGraphKway: 400 vertices in 3 parts on cpu, preset default: cut \d+.*\n\Z"
        )

    def test_each_preset_is_taken(self):
        labels = {}
        for preset in ("fast", "default", "strong"):
            with standard_error() as printed, mock.patch.dict(os.environ, KERF_PRESET=preset, KERF_VERBOSE="1"):
                labels[preset] = self.metis.part_graph(grid(40), 13).labels
            self.assertIn(f"preset {preset}: ", printed[0])
        self.assertNotEqual(labels["fast"], labels["strong"])

    def test_bad_values_fail_with_the_usual_labels(self):
        good = self.metis.part_graph(GRID, 4).labels
        for name, value, code in [
            ("KERF_PRESET", "quick", INPUT_ERROR),
            ("KERF_THREADS", "-1", INPUT_ERROR),
            ("KERF_DEVICE", "gpu", INPUT_ERROR),
            ("KERF_DEVICE", "cuda:9999", OTHER_ERROR),
        ]:
            with mock.patch.dict(os.environ, {name: value}):
                self.assertEqual(self.assert_fails_with_labels(code, name, GRID, 4).labels, good)


@unittest.skipUnless(ctypes.util.find_library("metis") == "libmetis.so.5", "needs METIS 5.1.0")
class Preloaded(Case):
    def test_it_brings_no_cxx_runtime_that_would_shut_out_a_newer_one(self) -> None:
        environment = os.environ | {"LD_PRELOAD": str(Metis().path)}
        loaded = subprocess.run(["cat", "/proc/self/maps"], env=environment, capture_output=True, text=True).stdout
        self.assertIn("libkerf.so", loaded)
        self.assertNotIn("libstdc++", loaded)

    def test_mesh_graphs_equal_those_of_metis(self):
        real = Metis(library=ctypes.CDLL("libmetis.so.5"))
        for common in (None, 1, 2, 3):
            self.assertEqual(*(metis.mesh_rows(ELEMENTS, NODES, common, base=1) for metis in (self.metis, real)))

    def test_what_metis_accepts_is_accepted(self) -> None:
        real = Metis(library=ctypes.CDLL("libmetis.so.5"))
        names = [name for name in real.option_names if name != "DBGLVL"]
        trials = [
            {name: value, "base": int(name == "NUMBERING" and value == 1)}
            for name in names
            for value in (-5, 0, 1, 2, 7)
        ]
        trials += [{"ubvec": [ratio]} for ratio in (0.99997, 1, 1e30, float("inf"))]
        trials += [{"tpwgts": shares} for shares in ([0.5, 0.49], [0.5, 0.51], [0.5, 0.4900001], [1, 1e-30])]
        accepted = 0
        for method in ("Kway", "Recursive"):
            for settings in trials:
                if real.part_graph(grid(4), 2, method, **settings).code == OK:
                    accepted += 1
                    self.assertEqual(self.metis.part_graph(grid(4), 2, method, **settings).code, OK, settings)
        self.assertGreater(accepted, 100)
        for metis in (real, self.metis):
            self.assertEqual(metis.part_graph(grid(4), 2, ubvec=[0.99997]).code, OK)
            self.assertEqual(metis.part_mesh(ELEMENTS, NODES, 2, PTYPE=7).code, OK)

    def test_default_options_stay_within_a_32_bit_array(self) -> None:
        program = (
            "import ctypes; ctypes.CDLL('libmetis.so.5', ctypes.RTLD_GLOBAL); options = (ctypes.c_int32 * 80)();"
            "ctypes.CDLL(None).METIS_SetDefaultOptions(options); print(sum(options))"
        )
        environment = os.environ | {"LD_PRELOAD": str(Metis("kerf_metis64").path)}
        run = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
        self.assertEqual(run.stdout, "-40\n")
        self.assertIn("32-bit idx_t", run.stderr)


@unittest.skipUnless(ctypes.util.find_library("metis") == "libmetis.so.5", "needs METIS 5.1.0")
class Installed(Case):
    def test_a_program_links_it_ahead_of_metis(self):
        with tempfile.TemporaryDirectory() as folder:
            for arguments in (
                ["--install", self.metis.path.parents[1], "--prefix", "prefix"],
                ["-S", HERE / "linked", "-B", "out", f"-DCMAKE_PREFIX_PATH={folder}/prefix"],
                ["--build", "out"],
            ):
                subprocess.run(["cmake", *arguments], cwd=folder, check=True)
            run = subprocess.run([f"{folder}/out/linked"], env={"KERF_VERBOSE": "1"}, capture_output=True, text=True)
        self.assertEqual((run.returncode, run.stdout), (0, "cut 1\n"), run.stderr)
        self.assertIn("kerf: METIS_PartGraphKway: 4 vertices in 2 parts", run.stderr)


@unittest.skipUnless(shutil.which("gmsh"), "needs Gmsh")
class Gmsh(Case):
    def test_unmodified_gmsh_gets_a_cut_no_worse_than_from_metis(self):
        def gmsh(*arguments, **environment):
            settings = {"env": os.environ | environment, "cwd": folder, "stderr": subprocess.STDOUT, "text": True}
            return subprocess.check_output(["gmsh", *arguments], **settings)

        def total_cut(log):
            return int(re.search(r"partitions, (\d+) total edge-cuts", log)[1])

        with tempfile.TemporaryDirectory() as folder:
            gmsh(HERE / "box.geo", "-3", "-o", "box.msh")
            # Gmsh chooses the function by the number of parts.
            for parts, function, tolerance in ((6, "Recursive", 1.003), (24, "Kway", 1.03)):
                command = ["box.msh", "-part", str(parts), "-save", "-o", "parts.msh"]
                theirs = gmsh(*command)
                ours = gmsh(*command, LD_PRELOAD=str(self.metis.path), KERF_VERBOSE="1")
                print(function, "cut:", total_cut(ours), "METIS:", total_cut(theirs))
                self.assertIn(f"kerf: METIS_PartGraph{function}", ours)
                self.assertLessEqual(total_cut(ours), total_cut(theirs))
                largest, mean = re.search(r"tetrahedra: \d+\(min\) (\d+)\(max\) ([\d.]+)\(avg\)", ours).groups()
                self.assertLessEqual(int(largest), tolerance * float(mean))
                self.assertIn(f"$PartitionedEntities\n{parts}\n", Path(folder, "parts.msh").read_text())


if __name__ == "__main__":
    unittest.main()
