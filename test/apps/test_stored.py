from pathlib import Path

from harness import ProgramTest

# Files that release 0.1.0 wrote.
STORED = Path(__file__).parent / "stored"


class Stored(ProgramTest):
    def test_a_binary_graph_of_version_1_opens_whole(self) -> None:
        self.kerf("convert", STORED / "version1.kerf", "again.kerf")
        self.assertEqual(self.files()["again.kerf"], (STORED / "version1.kerf").read_bytes())
        self.kerf("convert", "again.kerf", "g.csv")
        self.assertEqual(self.read("g.csv").split()[1:], ['"Ann","Bob",25', '"Bob","Zoë",150'])
        self.assertEqual(self.json("check", "again.kerf")["total_vertex_weights"], [6, 1])

    def test_subdomain_files_are_still_written_as_they_were_stored(self) -> None:
        mesh = STORED.parents[1] / "io/fuzz/corpus/gmsh/mixed41"
        for name, source, labels in (("graph", self.case("grid3x3.graph"), [0] * 4 + [1] * 5), ("mesh", mesh, [0, 1])):
            self.kerf("evaluate", source, self.write("labels", labels), "--subdomains", name)
            for part in (0, 1):
                self.assertEqual(self.read(f"{name}.{part}"), (STORED / f"{name}.{part}").read_text())
