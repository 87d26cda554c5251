import itertools
import re
from xml.etree import ElementTree

import oracle
from gmsh_meshes import DISC, HYBRID, Mesh, count_imbalance, parse_msh22
from harness import ProgramTest

VOLUMES = {4, 5, 6, 7}


class Gmsh(ProgramTest):
    def mesh(self, geometry: str, dimension: int, types: set[int]) -> Mesh:
        """Makes m.msh, in version 2.2."""
        script = self.write("m.geo", [geometry])
        self.run_program(self.need("gmsh"), f"-{dimension}", script, "-format", "msh22", "-o", "m.msh")
        return parse_msh22(self.read("m.msh"), types)

    def pairs(self, name: str) -> set[tuple[int, int]]:
        return {(u, v) for u, row in enumerate(oracle.parse_graph(self.read(name)).rows) for v in row}

    def test_every_version_and_order_joins_cells_by_faces(self) -> None:
        names = []
        for order, incomplete in ((1, 0), (2, 0), (2, 1), (3, 0)):
            script = [HYBRID, f"Mesh.ElementOrder = {order}; Mesh.SecondOrderIncomplete = {incomplete}; Mesh 3;"]
            for version, binary in itertools.product((2.2, 4.1), (0, 1)):
                names.append(f"{order}_{incomplete}_{version}_{binary}.msh")
                script.append(f'Mesh.MshFileVersion = {version}; Mesh.Binary = {binary}; Save "{names[-1]}";')
            self.run_program(self.need("gmsh"), self.write("m.geo", script), "-")
        mesh = parse_msh22(self.read(names[0]), VOLUMES)
        self.assertEqual(set(mesh.types), VOLUMES)
        expected = mesh.face_pairs()
        for name in names:
            with self.subTest(name):
                result = self.json("mesh", name, 2, "--save-graph", "dual.graph")
                self.assertEqual((result["elements"], 2 * result["edges"]), (len(mesh.cells), len(expected)))
                self.assertGreaterEqual(min(self.labels(result["node_output"])), 0)
                # Version 2.2 sorts the cells by type, and 4.1 by volume.
                if "2.2" in name:
                    self.assertEqual(self.pairs("dual.graph"), expected)

    def test_a_cell_in_two_physical_groups_counts_once(self) -> None:
        mesh = self.mesh(DISC + "Physical Surface(1) = {1}; Physical Surface(2) = {1};", 2, {2})
        self.assertEqual(2 * self.json("check", "m.msh")["elements"], len(mesh.cells))

    def test_check_and_evaluate_agree_with_mesh(self) -> None:
        mesh = self.mesh(DISC, 2, {2})
        statistics = self.json("check", "-", input=self.read("m.msh"))
        self.assertEqual((statistics["nodes"], 2 * statistics["edges"]), (len(mesh.points), len(mesh.face_pairs())))
        for kind, side in (("dual", "output"), ("nodal", "node_output")):
            made = self.json("mesh", "m.msh", 5, "--gtype", kind)
            self.assertAlmostEqual(made["element_imbalance"], count_imbalance(self.labels(made["output"]), 5))
            self.assertAlmostEqual(made["node_imbalance"], count_imbalance(self.labels(made["node_output"]), 5))
            judged = self.json("evaluate", "m.msh", made[side], "--gtype", kind)
            for key in ("cut", "pieces", "element_imbalance", "node_imbalance"):
                self.assertEqual(judged[key], made[key])
        self.assertRegex(self.kerf("mesh", "m.msh", 5).stdout, r"(?s)Element imbalance .*Node imbalance .*Pieces +5 ")
        self.assertEqual(self.labels("m.msh.npart.5")[0], -2)

    def test_the_vtu_and_openfoam_files_hold_the_parts(self) -> None:
        mesh = self.mesh(HYBRID, 3, VOLUMES)
        self.kerf("mesh", "m.msh", 3, "--vtu", "m.vtu", "--openfoam", "cellDecomposition")
        piece = ElementTree.parse(self.folder / "m.vtu").find("*/Piece")

        def values(path: str) -> list[float]:
            return [float(word) for word in piece.find(path).text.split()]

        self.assertEqual(values("Points/*"), [x for _, place in sorted(mesh.points.items()) for x in place])
        cells = [[cell[i] for i in (0, 2, 1, 3, 5, 4)] if len(cell) == 6 else cell for cell in mesh.cells]
        self.assertEqual(values("Cells/*[@Name='connectivity']"), [node - 1 for cell in cells for node in cell])
        self.assertEqual(values("Cells/*[@Name='offsets']"), list(itertools.accumulate(map(len, mesh.cells))))
        self.assertEqual(values("Cells/*[@Name='types']"), [{4: 10, 5: 12, 6: 13, 7: 14}[t] for t in mesh.types])
        self.assertEqual(values("CellData/*"), self.labels("m.msh.epart.3"))
        self.assertEqual(values("PointData/*"), self.labels("m.msh.npart.3"))
        count, parts = re.fullmatch(
            r"(?s)FoamFile.*labelList;.*}\s+(\d+)\n\((.*)\)\n", self.read("cellDecomposition")
        ).groups()
        self.assertEqual((int(count), parts.split()), (len(mesh.cells), self.read("m.msh.epart.3").split()))

    def test_other_formats_are_refused_by_name(self) -> None:
        formats = {"vtk": "VTK", "su2": "SU2", "inp": "Abaqus", "mesh": "Medit", "unv": "I-deas"}
        saves = [f'Save "m.{extension}";' for extension in [*formats, "msh"]]
        self.run_program(self.need("gmsh"), self.write("m.geo", [DISC, "Mesh 2;", *saves]), "-")
        for extension, name in formats.items():
            for command in (["mesh", f"m.{extension}", 2], ["check", f"m.{extension}"]):
                self.refuses(f"^m.{extension}:1: .*{name}.*converts it", *command)
        self.refuses("Gmsh mesh.*kerf mesh", "partition", "m.msh", 2)
        self.refuses("is a mesh", "check", "m.msh", "--weights")
