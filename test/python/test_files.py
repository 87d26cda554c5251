"""The readers, and agreement with the command line."""

import errno
import os
import subprocess

import kerf
import numpy as np
import pytest
import scipy.io
import scipy.sparse


def command_line_labels(*arguments):
    output = arguments[1].with_suffix(".labels")
    subprocess.run(["kerf", *map(str, arguments), "-o", output, "--quiet"], check=True)
    return np.loadtxt(output, int).tolist()


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ([], {}),
        (["--seed", "5", "--preset", "fast", "--imbalance", "0.1"], {"seed": 5, "preset": "fast", "imbalance": 0.1}),
        (["--preset", "strong", "--hierarchy", "2:3"], {"preset": "strong", "hierarchy": (2, 3)}),
        (["--objective", "volume", "--connected"], {"objective": "volume", "connected": True}),
    ],
)
def test_labels_are_the_command_lines(weighted, tmp_path, flags, options):
    matrix = weighted[:400, :400] / 7 + scipy.sparse.eye_array(400) * 1e9
    path = tmp_path / "matrix.mtx"
    scipy.io.mmwrite(path, matrix)
    expected = command_line_labels("partition", path, 6, "--weights", *flags)
    assert kerf.partition(matrix, 6, **options).labels.tolist() == expected
    graph = kerf.read_graph(path, weights=True)
    assert kerf.partition(graph, 6, **options).labels.tolist() == expected


def test_a_metis_file_with_weights(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.graph")
    path.write_text("3 2 111 2\n4 1 2 2 7\n5 3 4 1 7 3 8\n6 5 6 2 8\n")
    graph = kerf.read_graph(path)
    assert (graph.vertices, graph.edges, list(graph.ids)) == (3, 2, [1, 2, 3])
    assert graph.to_scipy().toarray().tolist() == [[0, 7, 0], [7, 0, 8], [0, 8, 0]]
    assert (graph.vertex_weights.tolist(), graph.vertex_sizes.tolist()) == ([[1, 2], [3, 4], [5, 6]], [4, 5, 6])
    assert kerf.evaluate(graph, [0, 0, 1]).part_weights.tolist() == [[4, 6], [5, 6]]


def test_an_edge_list_keeps_its_ids(tmp_path):
    path = tmp_path / "edges.txt"
    path.write_text("km,from,to\n3,Zürich,Bern\n4,Bern,Genève\n", encoding="utf-8")
    graph = kerf.read_graph(path, format="csv", columns=["from", "to", 1])
    assert (graph.ids, graph.edge_weights.tolist()) == (["Bern", "Genève", "Zürich"], [4, 3, 4, 3])
    path.write_text("10 30\n30 70\n")
    assert kerf.read_graph(path, format="edges").ids.tolist() == [10, 30, 70]


def test_a_column_may_hold_a_comma_or_look_like_a_flag(tmp_path):
    path = tmp_path / "a --nodes.csv"
    path.write_text('"from, here",to\n1,2\n')
    assert kerf.read_graph(path, columns=["from, here", "to"]).edges == 1
    with pytest.raises(kerf.GraphError, match="a --nodes.csv:1: columns asks for 'x --weights'"):
        kerf.read_graph(path, columns=["x --weights", "to"])


@pytest.mark.skipif(not os.path.exists("/proc/self/mem"), reason="needs a file that cannot be read")
def test_a_refused_read_keeps_its_errno():
    with pytest.raises(OSError, match="/proc/self/mem") as raised:
        kerf.read_graph("/proc/self/mem")
    assert raised.value.errno == errno.EIO


def test_a_bad_file_is_named(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.graph")
    with pytest.raises(FileNotFoundError):
        kerf.read_graph(path)
    path.write_text("3 1\n2 3\n\n\n")
    with pytest.raises(kerf.GraphError, match=r"\.graph:\d: .*symmetrize=True"):
        kerf.read_graph(path)
    with pytest.raises(ValueError, match="format is 'gml'"):
        kerf.read_graph(path, format="gml")
