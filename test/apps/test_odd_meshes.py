import itertools
import math
import time

import oracle
from harness import ProgramTest

# A plate of quadrangles sticks out of a block, and a beam out of the plate.
STRUCTURE = """SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 1, 1, 1}; Rectangle(10) = {1, 0, 0, 2, 1}; Point(50) = {5, 0, 0}; Point(51) = {3, 0, 0};
Line(50) = {51, 50};
BooleanFragments{ Volume{1}; Surface{10}; Curve{50}; Delete; }{}
Transfinite Curve{:} = 4; Transfinite Surface{10}; Recombine Surface{10};"""
PERIODIC = """SetFactory("OpenCASCADE"); Box(1) = {0, 0, 0, 1, 1, 1}; Mesh.MeshSizeMax = 0.25;
Periodic Surface{2} = {1} Translate{1, 0, 0}; Periodic Surface{4} = {3} Translate{0, 1, 0};
Periodic Surface{6} = {5} Translate{0, 0, 1};"""
LINE, TRIANGLE, QUADRANGLE, TETRAHEDRON = 1, 2, 3, 4


def msh22(nodes: int, elements: list[tuple[int, ...]]) -> list[str]:
    """Each element is its type and its nodes."""
    lines = ["$MeshFormat", "2.2 0 8", "$EndMeshFormat", "$Nodes", str(nodes)]
    lines += [f"{n} {math.cos(n)} {math.sin(n)} {n % 3}" for n in range(1, nodes + 1)]
    lines += ["$EndNodes", "$Elements", str(len(elements))]
    lines += [f"{tag} {kind} 0 {' '.join(map(str, row))}" for tag, (kind, *row) in enumerate(elements, 1)]
    return [*lines, "$EndElements"]


class OddMeshes(ProgramTest):
    def every_version(self, geometry: str) -> list[str]:
        script, names = [geometry, "Mesh 3;"], []
        for version, binary in itertools.product((2.2, 4.1), (0, 1)):
            names.append(f"{version}_{binary}.msh")
            script.append(f'Mesh.MshFileVersion = {version}; Mesh.Binary = {binary}; Save "{names[-1]}";')
        self.run_program(self.need("gmsh"), self.write("m.geo", script), "-")
        return names

    def dual_rows(self, name: str) -> list[list[int]]:
        self.kerf("mesh", name, 1, "--save-graph", "dual.graph")
        return [list(row) for row in oracle.parse_graph(self.read("dual.graph")).rows]

    def test_shells_and_beams_are_cells(self) -> None:
        for name in self.every_version(STRUCTURE):
            result = self.json("mesh", name, 1, "--subdomains", "s", "--openfoam", "foam")
            types = self.read("s.0").split("cell_types")[1].split("cell_tags")[0].split()[1:]
            self.assertEqual([types.count(str(kind)) for kind in (LINE, TRIANGLE, QUADRANGLE)], [3, 0, 9])
            self.assertEqual((result["pieces"], set(self.labels(result["node_output"]))), (1, {0}))
            self.assertIn(f"\n{types.count(str(TETRAHEDRON))}\n(", self.read("foam"))

    def test_sides_go_and_whatever_touches_is_joined(self) -> None:
        solid = [(TETRAHEDRON, 1, 2, 3, 4), (TRIANGLE, 3, 2, 1), (LINE, 4, 1)]
        shell_on_a_corner = [(QUADRANGLE, 4, 5, 6, 7), (LINE, 5, 6)]
        brace = [(LINE, 5, 7)]
        self.assertEqual(
            self.dual_rows(self.write("m.msh", msh22(7, solid + shell_on_a_corner + brace))), [[1], [0, 2], [1]]
        )

    def test_periodic_neighbours_are_joined(self) -> None:
        for name in self.every_version(PERIODIC):
            self.assertEqual({len(row) for row in self.dual_rows(name)}, {4}, name)
        self.kerf("mesh", name, 2, "--subdomains", "s")
        self.assertIn("\nperiodic_nodes ", self.read("s.0"))
        plain = self.write("plain.msh", [self.read("2.2_0.msh").split("$Periodic")[0]])
        edges = [self.json("check", mesh, "--gtype", "nodal")["edges"] for mesh in (plain, "2.2_0.msh")]
        self.assertGreater(edges[1], edges[0])

    def test_a_periodic_mesh_may_be_one_cell_thick(self) -> None:
        strip = msh22(10, [(QUADRANGLE, n, n + 1, n + 6, n + 5) for n in range(1, 5)])
        across = ["1 2 1", "5", *(f"{n + 5} {n}" for n in range(1, 6))]
        along = ["1 4 3", "2", "5 1", "10 6"]
        name = self.write("m.msh", [*strip, "$Periodic", "2", *across, *along, "$EndPeriodic"])
        self.assertEqual(self.dual_rows(name), [[1, 3], [0, 2], [1, 3], [0, 2]])

    def test_text_between_sections_is_passed_over(self) -> None:
        lines = msh22(4, [(TRIANGLE, 1, 2, 3), (TRIANGLE, 1, 3, 4)])
        noted = ["Made by a script", *lines[:3], "/* two triangles */", *lines[3:], "the end"]
        self.assertEqual(self.json("check", self.write("m.msh", noted))["elements"], 2)

    def test_a_fan_takes_linear_time_or_is_refused(self) -> None:
        count = 60_000
        fans = {
            "triangles": [(TRIANGLE, 1, n, n + 1) for n in range(3, count + 3)],
            "tetrahedra": [(TETRAHEDRON, 1, 2, n, n + 1) for n in range(3, count + 3)],
        }
        began = time.monotonic()
        for name, fan in fans.items():
            self.assertEqual(self.json("check", self.write("fan.msh", msh22(count + 3, fan)))["edges"], count - 1, name)
        metis = self.write("fan.mesh", [count, *(f"2 {n} {n + 1}" for n in range(3, count + 3))])
        self.refuses(f"node 2 is in {count} elements.*--ncommon", "mesh", metis, 4)
        self.assertEqual(self.json("check", metis, "--ncommon", 2)["edges"], count - 1)
        self.write("blob.mesh", [1, " ".join(map(str, range(1, count + 1)))])
        self.refuses(f"an element has {count} nodes", "mesh", "blob.mesh", 4, "--gtype", "nodal")
        self.assertLess(time.monotonic() - began, 20)
