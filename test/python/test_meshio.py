"""Meshes from Gmsh and meshio."""

import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import kerf
import meshio
import numpy as np
import pytest

BOX = 'SetFactory("OpenCASCADE"); Box(1) = {0, 0, 0, 2, 1, 1}; Mesh.MeshSizeMax = 0.4;\n'


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    """Tetrahedra of second order, with the triangles, lines and points of their boundary."""
    if shutil.which("gmsh") is None:
        pytest.skip("gmsh is not installed")
    script = tmp_path_factory.mktemp("gmsh") / "box.geo"
    script.write_text(BOX)
    subprocess.run(["gmsh", "-3", "-order", "2", "-bin", "-v", "0", script], check=True)
    return script.with_suffix(".msh")


def test_meshio_kerfs_reader_and_the_command_line_agree(box):
    mesh = meshio.read(box, "gmsh")
    cells = mesh.cells_dict["tetra10"]
    assert 2 * kerf.mesh_graph(mesh).edges == 4 * len(cells) - len(mesh.cells_dict["triangle6"])
    vtu = box.with_suffix(".vtu")
    subprocess.run(["kerf", "mesh", box, "4", "--vtu", vtu, "-q"], check=True)
    drawn = meshio.read(vtu)
    assert np.array_equal(drawn.points, mesh.points)
    assert np.array_equal(drawn.cells_dict["tetra"], cells[:, :4])
    for found in (kerf.partition_mesh(mesh, 4), kerf.partition_mesh(kerf.read_mesh(box), 4)):
        assert np.array_equal(found.element_labels, drawn.cell_data["part"][0])
        assert np.array_equal(found.node_labels, drawn.point_data["part"])
    assert len(kerf.partition_mesh(mesh, 4, kind="nodal").element_labels) == len(cells)


@pytest.mark.parametrize("extension", ["vtk", "vtu", "inp", "mesh"])
def test_the_advice_for_another_format_works(tmp_path, extension):
    points = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [2, 0, 0], [2, 1, 0]]
    cells = [("line", [[0, 1]]), ("quad", [[0, 1, 2, 3]]), ("triangle", [[1, 4, 2], [4, 5, 2]])]
    other, converted = tmp_path / f"m.{extension}", tmp_path / "m.msh"
    meshio.write_points_cells(other, np.array(points, float), cells)
    with pytest.raises(kerf.GraphError, match="meshio convert FILE mesh.msh --output-format gmsh22"):
        kerf.read_mesh(other)
    meshio.read(other).write(converted, "gmsh22")
    for mesh in (kerf.read_mesh(converted), meshio.read(other)):
        graph = kerf.mesh_graph(mesh)
        assert (graph.vertices, graph.edges, kerf.mesh_graph(mesh, common_nodes=1).edges) == (3, 2, 3)


def test_a_mesh_without_cells_is_refused():
    with pytest.raises(kerf.GraphError, match="no lines, faces or volumes"):
        kerf.mesh_graph(meshio.Mesh([[0.0, 0.0]], [("vertex", [[0]])]))


def test_a_metis_4_mesh_needs_its_format(tmp_path):
    path = tmp_path / "old.mesh"
    path.write_text("2 1\n1 2 3\n2 3 4\n")
    with pytest.raises(kerf.GraphError, match="; format metis4"):
        kerf.read_mesh(path)
    assert kerf.read_mesh(path, format="metis4").element_nodes.tolist() == [0, 1, 2, 1, 2, 3]
    assert kerf.read_mesh(path, format="metis").element_weights.tolist() == [1, 2]


def test_shells_beams_and_periodic_nodes_are_those_of_kerfs_reader(tmp_path: Path) -> None:
    if shutil.which("gmsh") is None:
        pytest.skip("gmsh is not installed")
    script = tmp_path / "m.geo"
    more = """Periodic Surface{2} = {1} Translate{2, 0, 0};
        Extrude {0, -1, 0} { Curve{9}; } Point(50) = {0, 0, -1}; Line(50) = {2, 50};"""
    script.write_text(f"{BOX}{more}\n")
    subprocess.run(["gmsh", "-3", "-v", "0", script], check=True)
    own, other = kerf.read_mesh(tmp_path / "m.msh"), meshio.read(tmp_path / "m.msh", "gmsh")
    assert set(own.element_dimensions) == {1, 2, 3}
    assert np.array_equal(kerf.mesh_graph(own).neighbours, kerf.mesh_graph(other).neighbours)
    assert kerf.mesh_graph(own).edges > kerf.mesh_graph(replace(own, periodic_nodes=None)).edges
    found = kerf.partition_mesh(other, 1, detailed=True)
    assert (found.partition.pieces, found.node_labels.min()) == (1, 0)


@pytest.mark.parametrize("common", [1, 2, 3, 4])
def test_a_mesh_with_hubs_has_the_same_dual_on_the_host(common: int) -> None:
    chance = np.random.default_rng(common)
    rows = [
        chance.choice(60, chance.integers(1, 7), replace=False, p=np.r_[[0.2] * 3, [0.4 / 57] * 57]) for _ in range(300)
    ]
    rows.append(np.array([0, 0, 9, 9]))
    mesh = kerf.Mesh(np.cumsum([0, *map(len, rows)]), np.concatenate(rows))
    # A node that is its own image changes nothing, but periodic meshes are joined on the host.
    graphs = [kerf.mesh_graph(one, common_nodes=common) for one in (mesh, replace(mesh, periodic_nodes=[[5, 5]]))]
    assert (graphs[0].to_scipy() != graphs[1].to_scipy()).nnz == 0
