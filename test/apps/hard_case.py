"""Usage: hard_case.py ROW. Runs that row, from 1, of the table of inputs that break other partitioners."""

import csv
import sys
import unittest
from collections import Counter
from fractions import Fraction

import oracle
from fixtures import CASES
from harness import ProgramTest


class HardCase(ProgramTest):
    def test_row(self) -> None:
        rows = list(csv.DictReader((CASES / "CASES.tsv").read_text().splitlines(), delimiter="\t"))
        row = rows[int(sys.argv[1]) - 1]
        parts, code, flags = int(row["k"]), int(row["exit"]), row["flags"].split()
        for name in [row["file"], *(flag for flag in flags if (CASES / flag).exists())]:
            self.case(name)
        command = ["partition", row["file"], parts, *flags]
        if code == 2:
            self.refuses(rf"^{row['file']}:\d+: ", *command)
            return

        result = self.json(*command, code=code)
        graph = oracle.parse_graph(self.read(row["file"]))
        labels = self.labels(f"{row['file']}.part.{parts}")
        self.assertEqual(len(labels), len(graph.rows))
        self.assertLessEqual(set(labels), set(range(parts)))
        self.assertEqual(len(set(labels)), int(row["nonempty_parts"]))
        self.assertEqual(result["cut"], oracle.cut(graph, labels))
        self.assertEqual((result["feasible"], bool(result["violations"])), (code == 0, code == 3))
        if row["max_cut"] != "-":
            self.assertLessEqual(result["cut"], int(row["max_cut"]))
        if row["max_pieces"] != "-":
            self.assertLessEqual(oracle.pieces(graph, labels).total(), int(row["max_pieces"]))
        if code == 0 and "--targets" not in flags:
            imbalance = flags[flags.index("--imbalance") + 1] if "--imbalance" in flags else "0.03"
            for constraint in range(len(graph.weights[0])):
                weights = oracle.part_weights(graph, labels, parts, constraint)
                weights = weights if any(weights) else list(Counter(labels).values())
                self.assertLessEqual(max(weights), oracle.ceiling(Fraction(sum(weights), parts), imbalance))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
