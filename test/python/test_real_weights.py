"""Weights that are not whole, and values that are given by id."""

from pathlib import Path

import kerf
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.typing import NDArray

IDS = np.arange(1600).reshape(40, 40)
U, V = np.r_[IDS[:, 1:].ravel(), IDS[1:].ravel()], np.r_[IDS[:, :-1].ravel(), IDS[:-1].ravel()]
VALUES = np.random.default_rng(1).lognormal(0, 1.5, len(U))


def grid_with(values: NDArray[np.float64]) -> scipy.sparse.csr_array:
    matrix = scipy.sparse.csr_array((values, (U, V)), shape=(1600, 1600))
    return matrix + matrix.T


@pytest.mark.parametrize(("heavy", "count"), [(1e6, 1), (1e9, 1), (1e18, 30), (1e300, 1)])
def test_heavy_edges_do_not_flatten_the_others(heavy: float, count: int) -> None:
    values = np.r_[[heavy] * count, VALUES[count:]]
    found = kerf.partition(grid_with(values), 8)
    assert found.cut == pytest.approx(values[found.labels[U] != found.labels[V]].sum(), rel=1e-12)
    assert found.cut < 1.3 * kerf.partition(grid_with(VALUES), 8).cut


def test_every_measure_comes_from_the_callers_values() -> None:
    values, loads = np.r_[1e30, VALUES[1:]], VALUES[:1600] + 1
    matrix, labels, start = grid_with(values), np.arange(1600) // 400, np.arange(1600) % 4
    found = kerf.evaluate(matrix, labels, vertex_weights=loads, vertex_sizes=loads, hierarchy=(2, 2), start=start)
    across = [values[labels[U] // size != labels[V] // size].sum() for size in (2, 1)]
    assert found.hierarchy_cost == pytest.approx(9 * across[0] + across[1], rel=1e-12)
    assert found.matrix_cuts.sum() == pytest.approx(2 * across[1], rel=1e-12)
    assert found.part_weights[:, 0] == pytest.approx(np.bincount(labels, loads), rel=1e-12)
    assert found.moved_weight == pytest.approx(loads[labels != start].sum(), rel=1e-12)
    assert found.volume == pytest.approx(loads[np.r_[U, V][np.tile(labels[U] != labels[V], 2)]].sum(), rel=1e-12)
    assert (kerf.build_graph(scipy.sparse.triu(matrix)).to_scipy() != matrix).nnz == 0
    assert kerf.halo_plan(matrix, labels).subdomains[0].edge_weights.max() == 1e30


@pytest.fixture
def people(tmp_path: Path) -> kerf.Graph:
    (tmp_path / "edges.csv").write_text("from,to\nzoe,bob\nbob,ann\n")
    (tmp_path / "nodes.csv").write_text(
        "id,city,train\nzoe,Rome,true\nmax,Oslo,false\nann,Bern,false\nbob,Bonn,false\n"
    )
    return kerf.read_graph(tmp_path / "edges.csv", nodes=tmp_path / "nodes.csv")


def test_masks_and_weights_are_given_by_id(people: kerf.Graph, tmp_path: Path) -> None:
    nodes = tmp_path / "nodes.csv"
    table = pd.read_csv(nodes, index_col="id")
    for mask in ({"zoe"}, table["train"], table["train"].to_dict()):
        assert kerf.balance_weights(people, mask)[:, 1].tolist() == [0, 0, 0, 1]
        assert kerf.evaluate(people, {"ann": 0, "bob": 0, "max": 0, "zoe": 1}, vertex_weights=mask).part_weights[1] == 1
    read = kerf.read_graph(tmp_path / "edges.csv", nodes=nodes, vertex_weights=nodes, weight_columns=["train"])
    assert read.vertex_weights.tolist() == [0, 0, 0, 1]
    assert kerf.partition(nx.path_graph("abcd"), 2, fixed={"d": 0}).labels.tolist() == [1, 1, 0, 0]
    with pytest.warns(UserWarning, match="give it by id"):
        kerf.balance_weights(people, table["train"].to_numpy())
    with pytest.raises(ValueError, match="lacks the id 'bob'"):
        kerf.partition(people, 2, vertex_weights={"ann": 1})
    with pytest.raises(ValueError, match="has the id 'eve', which is no vertex"):
        kerf.balance_weights(people, {"eve"})


@pytest.mark.parametrize("layout", ["numpy", "pyg"])
def test_string_ids_are_saved(people: kerf.Graph, tmp_path: Path, layout: str) -> None:
    cities = pd.read_csv(tmp_path / "nodes.csv", index_col="id")["city"]
    kerf.save_parts(people, [0] * 4, tmp_path / "parts", layout=layout, node_features={"city": cities})
    saved = np.load(tmp_path / "parts" / ("part_0.npz" if layout == "numpy" else "extras.npz"))
    assert saved["node/id"].tolist() == ["ann", "bob", "max", "zoe"]
    assert saved["node/city"].tolist() == ["Bern", "Bonn", "Oslo", "Rome"]
