"""Masks and degrees as weights, and parts saved for distributed training."""

import os
import subprocess
import sys
from pathlib import Path

import kerf
import numpy as np
import pytest
import torch

NODES, PARTS = 402, 3
X = np.random.default_rng(3).random((NODES, 2), np.float32)
TRAIN = np.arange(NODES) < 60


@pytest.fixture(scope="module")
def edges(edge_index):
    """Directed and out of order, with a loop and a repeat."""
    kept = np.random.default_rng(4).permutation(edge_index, axis=1)[:, :1200]
    return np.concatenate([kept, [[5], [5]], kept[:, :1]], axis=1)


@pytest.fixture(scope="module")
def labels(edges):
    return kerf.partition(edges, PARTS, num_vertices=NODES).labels


def save(edges, labels, folder, **options):
    features = {"node_features": {"x": torch.tensor(X), "train_mask": TRAIN}, "edge_features": {"sum": edges.sum(0)}}
    kerf.save_parts(edges, labels, folder, **features, **options)


def test_masks_and_degrees_are_balanced(adjacency):
    weights = kerf.balance_weights(adjacency, TRAIN, degree=True)
    assert np.array_equal(weights.T, [np.ones(NODES), TRAIN, adjacency.sum(1)])
    found = kerf.partition(adjacency, 4, vertex_weights=weights, imbalance=0.1)
    assert np.bincount(found.labels[TRAIN]).max() <= 16
    with pytest.raises(ValueError, match="mask 1 must hold truth values"):
        kerf.balance_weights(adjacency, np.arange(NODES))
    with pytest.raises(ValueError, match=r"mask 2 has the shape \(401,\)"):
        kerf.balance_weights(adjacency, TRAIN, TRAIN[1:])


def test_isolated_nodes_are_read_balanced_and_saved_without_torch(tmp_path):
    (tmp_path / "e.csv").write_text("0,1\n1,2\n")
    (tmp_path / "n.csv").write_text("0\n1\n2\n9\n")
    script = """
import sys, kerf
assert list(kerf.read_graph("e.csv", nodes="n.csv").ids) == [0, 1, 2, 9]
graph = kerf.read_graph("e.csv", vertices=4)
found = kerf.partition(graph, 2, vertex_weights=kerf.balance_weights(graph, [True, False, False, True]))
kerf.save_parts(graph, found.labels, "parts")
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert sorted(np.load(tmp_path / "parts/maps.npz")["owner"][[0, 3]]) == [0, 1]


def test_a_halo_holds_what_its_rounds_of_messages_need(edges, labels, tmp_path):
    def two_rounds(x, edge_index):
        for _ in range(2):
            x = x + np.bincount(edge_index[1], x[edge_index[0]], len(x))
        return x

    save(edges, labels, tmp_path, halo=2)
    parts = [np.load(tmp_path / f"part_{number}.npz") for number in range(PARTS)]
    for number, part in enumerate(parts):
        own = part["n_id"][: part["num_owned"]]
        assert np.array_equal(own, np.flatnonzero(labels == number))
        assert len(own) < len(part["n_id"]) < NODES
        assert np.allclose(
            two_rounds(part["node/x"][:, 0], part["edge_index"])[: len(own)], two_rounds(X[:, 0], edges)[own]
        )
        assert np.array_equal(part["n_id"][part["edge_index"]], edges[:, part["e_id"]])
        assert np.array_equal(part["edge/sum"], edges.sum(0)[part["e_id"]])
        at_owners = [parts[owner]["n_id"][i] for owner, i in zip(part["owner"], part["owner_id"], strict=True)]
        assert at_owners == part["n_id"].tolist()


@pytest.mark.filterwarnings("ignore:.*deprecated")
def test_pygs_stores_load_the_parts(edges, labels, tmp_path):
    from torch_geometric.distributed import LocalFeatureStore, LocalGraphStore

    save(edges, labels, tmp_path, layout="pyg")
    for number in range(PARTS):
        graph = LocalGraphStore.from_partition(str(tmp_path), number)
        features = LocalFeatureStore.from_partition(str(tmp_path), number)
        ids = graph.get_edge_id(None, "coo").numpy()
        assert sorted(ids) == np.flatnonzero(labels[edges[1]] == number).tolist()
        assert np.array_equal(np.stack(graph.get_edge_index(None, "coo")), edges[:, ids])
        assert (np.diff(edges[1, ids]) >= 0).all()
        assert np.array_equal(graph.get_partition_ids_from_nids(torch.arange(NODES)), labels)
        assert (graph.get_partition_ids_from_eids(torch.tensor(ids)) == number).all()
        own = np.flatnonzero(labels == number)[::-1].copy()
        assert np.array_equal(features.get_tensor_from_global_id(None, "x", torch.tensor(own)), X[own])
        assert np.array_equal(features.get_tensor((None, None), "sum", None), edges.sum(0)[ids])


@pytest.mark.parametrize("halo", [1, 2])
def test_dgl_loads_the_parts(edges, labels, tmp_path, halo, monkeypatch):
    monkeypatch.setenv("DGLBACKEND", "pytorch")
    monkeypatch.setenv("DGL_DIST_DEBUG", "1")  # Makes it check the ids against the partition book.
    import dgl

    save(edges, labels, tmp_path, layout="dgl", halo=halo, name="grid")
    maps = np.load(tmp_path / "maps.npz")
    for number in range(PARTS):
        graph, of_nodes, of_edges, book, name, *_ = dgl.distributed.load_partition(str(tmp_path / "grid.json"), number)
        nodes, edge_ids = maps["n_id"][graph.ndata[dgl.NID]], maps["e_id"][graph.edata[dgl.EID]]
        assert name == "grid"
        assert np.array_equal(book.nid2partid(graph.ndata[dgl.NID]), labels[nodes])
        assert np.array_equal(nodes[np.stack(graph.edges())], edges[:, edge_ids])
        assert np.array_equal(graph.ndata["inner_node"], labels[nodes] == number)
        assert np.array_equal(graph.edata["inner_edge"], labels[edges[1, edge_ids]] == number)
        own = book.partid2nids(number)
        assert np.array_equal(graph.ndata[dgl.NID][book.nid2localnid(own, number)], own)
        assert np.array_equal(of_nodes["_N/x"], X[maps["n_id"][own]])
        assert np.array_equal(of_nodes["_N/train_mask"], TRAIN[maps["n_id"][own]])
        assert np.array_equal(of_edges["_N:_E:_N/sum"], edges.sum(0)[maps["e_id"][book.partid2eids(number)]])


def test_bad_input_saves_nothing(edges, labels, tmp_path):
    for message, arguments in {
        "graph has the vertex": {"labels": labels[:100]},
        "k is 2": {"k": 2},
        "every node a part": {"labels": labels - 1},
        "halo is 2": {"layout": "pyg", "halo": 2},
        r"node_features\['x'\] has the shape": {"node_features": {"x": X[1:]}},
    }.items():
        with pytest.raises(ValueError, match=message):
            kerf.save_parts(**{"graph": edges, "labels": labels, "folder": tmp_path / "parts"} | arguments)
    assert os.listdir(tmp_path) == []
    (tmp_path / "old").touch()
    with pytest.raises(FileExistsError):
        kerf.save_parts(edges, labels, tmp_path)


def test_a_folder_of_release_0_1_has_the_arrays_that_are_saved_today(tmp_path: Path) -> None:
    features = {"node_features": {"x": np.eye(4)}, "edge_features": {"w": np.arange(4)}}
    kerf.save_parts(np.array([[0, 1, 2, 3], [1, 2, 3, 0]]), [0, 0, 1, 1], tmp_path / "parts", **features)
    for name in ("maps.npz", "part_0.npz", "part_1.npz"):
        stored, saved = (np.load(folder / "parts" / name) for folder in (Path(__file__).parent / "stored", tmp_path))
        np.testing.assert_equal(dict(saved), dict(stored))
