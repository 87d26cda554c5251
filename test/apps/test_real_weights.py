import itertools
import math
import random
from typing import Any

from harness import ProgramTest

SIDE = 40
Edges = dict[tuple[int, int], float]


def lognormal_grid(heavy: float | None = None) -> Edges:
    chance = random.Random(1)
    pairs = [(v, v + 1) for v in range(SIDE**2) if (v + 1) % SIDE] + [(v, v + SIDE) for v in range(SIDE**2 - SIDE)]
    edges = {pair: chance.lognormvariate(0, 1.5) for pair in pairs}
    return edges | ({} if heavy is None else {pairs[0]: heavy})


class RealWeights(ProgramTest):
    def save(self, edges: Edges) -> str:
        return self.write("g.csv", ["from,to,weight", *(f"{u},{v},{value!r}" for (u, v), value in edges.items())])

    def partition(self, graph: str, *flags: object, **options: Any) -> tuple[dict[str, Any], list[int]]:
        return self.json("partition", graph, 8, "--weights", "-o", "p", *flags, **options), self.labels("p")

    def assert_close(self, found: float, expected: float) -> None:
        self.assertTrue(math.isclose(found, expected, rel_tol=1e-12), f"{found} is not {expected}")

    def test_a_heavy_edge_does_not_flatten_the_others(self) -> None:
        plain = self.partition(self.save(lognormal_grid()))[0]["cut"]
        for heavy in (1e6, 1e9, 1e18, 1e300):
            edges = lognormal_grid(heavy)
            result, labels = self.partition(self.save(edges))
            self.assert_close(result["cut"], sum(value for (u, v), value in edges.items() if labels[u] != labels[v]))
            self.assertLess(result["cut"], 1.25 * plain, heavy)

    def test_every_report_is_in_the_files_units(self) -> None:
        edges = lognormal_grid(1e9)
        loads = [(1 + v % 7) / 3 for v in range(SIDE**2)]
        flags = ["--vertex-weights", self.write("w.csv", ["id,load", *(f"{v},{x!r}" for v, x in enumerate(loads))])]
        checked = self.json("check", self.save(edges), "--weights", *flags)
        self.assert_close(checked["total_edge_weight"], sum(edges.values()))
        self.assert_close(checked["total_vertex_weight"], sum(loads))

        start = self.write("start", [v * 8 // SIDE**2 for v in range(SIDE**2)])
        flags += [
            "--hierarchy",
            "2:4",
            "--from",
            start,
            "--max-weight",
            270.5,
            "--matrix",
            "m.csv",
            "--subdomains",
            "s",
        ]
        result, labels = self.partition("g.csv", *flags)
        cut = [(labels[u], labels[v], value) for (u, v), value in edges.items() if labels[u] != labels[v]]
        self.assert_close(result["hierarchy"]["cost"], sum(x * (10 if a // 4 != b // 4 else 1) for a, b, x in cut))
        self.assert_close(sum(result["matrix"]["cut"]), 2 * result["cut"])
        self.assertEqual([float(row.split(",")[3]) for row in self.read("m.csv").split()[1:]], result["matrix"]["cut"])
        for part, [weight] in enumerate(result["by_part"]["weights"]):
            self.assert_close(weight, sum(x for x, label in zip(loads, labels, strict=True) if label == part))
        self.assertEqual(result["by_part"]["ceilings"][0], [270.5])
        moved = [x for x, old, new in zip(loads, self.labels(start), labels, strict=True) if old != new]
        self.assert_close(result["moved_weight"], sum(moved))
        self.assertIn(repr(edges[1, 2]), self.read(f"s.{labels[1]}"))

    def test_a_missed_ceiling_is_in_the_files_units(self) -> None:
        weights = self.write("w.csv", ["1,9.5", "2,0.6"])
        run = self.kerf("partition", self.write("g.edges", ["1 2"]), 2, "--vertex-weights", weights, code=3)
        self.assertIn("weighs 9.5, 4.3 above its ceiling of 5.2", run.stderr)

    def test_converting_keeps_the_values(self) -> None:
        expected, labels = self.partition(self.save(lognormal_grid(1e30)))
        for name in ("g.kerf", "g.mtx", "g.edges"):
            self.kerf("convert", "g.csv", name, "--weights")
            result, same = self.partition(name)
            self.assertEqual((result["cut"], same), (expected["cut"], labels), name)
        self.assertIn("gets whole edge weights", self.kerf("convert", "g.csv", "g.graph", "--weights").stderr)

    def test_columns_are_picked_from_a_wider_table(self) -> None:
        graph = self.write("g.csv", ["from,to", "Zoë,Åke", "Åke,Bob"])
        table = self.write("n.csv", ["city,id,load,train", "Köln,Åke,2.5,true", "Oslo,Zoë,1,false", "Rome,Bob,3,true"])
        for columns in ("train,load", "4,3"):
            result = self.json("check", graph, "--vertex-weights", table, "--weight-columns", columns)
            self.assertEqual(result["total_vertex_weights"], [2, 6.5])
        self.refuses("found 'Köln'; --weight-columns", "check", graph, "--vertex-weights", table)
        self.refuses(
            "'größe', but there is no such", "check", graph, "--vertex-weights", table, "--weight-columns", "größe"
        )

    def test_weights_without_ids_cannot_follow_an_unsorted_node_list(self) -> None:
        flags = [
            "check",
            self.write("g.edges", ["1 2"]),
            "--vertex-weights",
            self.write("w", [5, 0, 0]),
            "--nodes",
            "n",
        ]
        for order in itertools.permutations([1, 2, 3]):
            self.write("n", order)
            if order == (1, 2, 3):
                self.kerf(*flags)
            else:
                self.refuses("start each row with its id", *flags)
