"""kerf.mpi.partition and evaluate, against the same calls on the whole graph."""

import kerf
import kerf.mpi
import numpy as np
import pytest
import scipy.sparse
from blocks import ALL_ON_ONE, EVEN, FIRST_EMPTY, RANK, UNEVEN, WORLD, grid, own
from mpi4py import MPI

BY_VERTEX = ("vertex_weights", "vertex_sizes", "fixed", "start")
MEASURES = ("parts", "cut", "volume", "imbalance", "feasible", "edge_scale", "boundary_vertices", "moved_weight")


def compare(whole, k, shares=UNEVEN, convert=lambda rows: rows, **options):
    """A rank without rows leaves out the arrays by vertex."""
    mine = own(whole.shape[0], shares)
    cut_out = {name: x[mine] if len(x[mine]) else None for name, x in options.items() if name in BY_VERTEX}
    found = kerf.mpi.partition(WORLD, convert(whole[mine]), k, **(options | cut_out))
    expected = kerf.partition(whole, k, threads=1, **options)
    assert found.labels.tolist() == expected.labels[mine].tolist()
    assert [getattr(found, name) for name in MEASURES] == [getattr(expected, name) for name in MEASURES]
    assert found.part_weights.tolist() == expected.part_weights.tolist()
    return found


@pytest.mark.parametrize("shares", [EVEN, UNEVEN, FIRST_EMPTY, ALL_ON_ONE])
def test_any_spread_gives_the_labels_of_the_whole_graph(weighted, shares):
    assert compare(weighted, 5, shares, seed=7).graph.vertices == 402


def test_a_graph_too_large_to_gather_counts_its_traffic():
    found = compare(grid(170), 6, preset="fast")
    for counts in (found.collectives, found.messages, found.bytes_sent):
        assert counts.keys() == found.seconds.keys() - {"total", "convert"}
        assert 0 < counts["coarsen"] < counts["partition"] and 0 < counts["refine"] < counts["partition"]
        assert WORLD.allgather(counts) == [counts] * 3
    assert set(kerf.partition(grid(5), 2).bytes_sent.values()) == {0}


def test_gather_size_reaches_the_library(adjacency):
    steps = [kerf.mpi.partition(WORLD, adjacency[own(402)], 2, gather_size=size).collectives for size in (None, 64)]
    assert steps[0]["partition"] < steps[1]["partition"]


def test_each_kind_of_block(weighted):
    import torch

    def tensor(rows):
        return torch.sparse_csr_tensor(rows.indptr, rows.indices, rows.data, rows.shape, check_invariants=True)

    for convert in (
        lambda rows: rows.tocoo(),
        lambda rows: rows.tocsc(),
        lambda rows: (rows.indptr.tolist(), rows.indices.astype(np.int64), rows.data),
        lambda rows: kerf.Graph(rows.indptr, rows.indices, rows.data),
    ):
        assert isinstance(compare(weighted, 4, FIRST_EMPTY, convert).labels, np.ndarray)
    assert isinstance(compare(weighted, 4, convert=tensor).labels, torch.Tensor)


def test_options_and_arrays_by_vertex(weighted):
    chance = np.random.default_rng(3)
    fixed = np.where(np.arange(402) % 50 == 0, np.arange(402) % 4, -1)
    compare(weighted, 4, FIRST_EMPTY, fixed=fixed, targets=[1, 2, 3, 2], imbalance=0.1, edge_weights=False)
    compare(weighted, 3, FIRST_EMPTY, vertex_weights=chance.integers(1, 9, (402, 2)), imbalance=[0.1, 0.2])
    compare(weighted, 4, FIRST_EMPTY, start=np.arange(402) // 120, migration_cost=2.5, num_vertices=402)
    compare(weighted, 4, hierarchy=(2, 2), vertex_sizes=chance.integers(1, 5, 402))
    compare(scipy.sparse.triu(weighted, format="csr"), 4)


@pytest.mark.parametrize("shares", [EVEN, FIRST_EMPTY])
def test_one_ranks_floats_set_the_scale_of_all(adjacency, shares):
    # The other ranks see only ones, and would not scale them.
    whole = adjacency.astype(float)
    whole[398, 399] = whole[399, 398] = 0.125
    assert compare(whole, 4, shares).edge_scale == 1000
    as_ints = lambda rows: rows if RANK == 2 else rows.astype(np.int32)  # noqa: E731
    assert compare(whole, 4, shares, as_ints).edge_scale == 1000
    whole[0, 1] = whole[1, 0] = 1e30
    assert compare(whole, 4, shares).edge_scale == 1000
    whole[0, 1] = whole[1, 0] = 30_000
    assert compare(whole, 4, shares, weight_scale=8).edge_scale == 8

    loads = np.ones((402, 2))
    loads[-1] = 0.5, 1.25
    compare(adjacency, 4, shares, vertex_weights=loads, vertex_sizes=loads[:, 1], imbalance=0.1)


def test_the_diagonal_does_not_set_the_scale(adjacency):
    whole = scipy.sparse.csr_array(adjacency * 0.5 + scipy.sparse.eye_array(402) * 1e9)
    found = compare(whole, 4)
    assert (found.edge_scale, found.graph.loops_dropped) == (10, 402)


def test_evaluate_counts_the_parts_of_all_ranks(weighted):
    labels, mine = np.arange(402) // 60, own(402, FIRST_EMPTY)
    found = kerf.mpi.evaluate(WORLD, weighted[mine] / 4, labels[mine])
    expected = kerf.evaluate(weighted / 4, labels)
    assert [getattr(found, name) for name in MEASURES] == [getattr(expected, name) for name in MEASURES]
    assert found.matrix_volumes.tolist() == expected.matrix_volumes.tolist()
    assert (found.parts, found.pieces, found.graph.reverses_added) == (7, None, None)
    assert kerf.mpi.evaluate(WORLD, weighted[mine], labels[mine], 9).empty_parts == 2


def test_a_missed_constraint_warns_on_every_rank(adjacency):
    with pytest.warns(kerf.ConstraintWarning, match="missed a constraint"):
        assert not kerf.mpi.partition(WORLD, adjacency[own(402)], 2, fixed=np.zeros(134, int)).feasible


def test_other_communicators_and_the_callers_messages(adjacency):
    expected = kerf.partition(adjacency, 3).labels
    assert kerf.mpi.partition(MPI.COMM_SELF, adjacency, 3).labels.tolist() == expected.tolist()

    group = WORLD.Split(RANK // 2, -RANK)
    mine = slice(402 * group.rank // group.size, 402 * (group.rank + 1) // group.size)
    inbox = np.zeros(1, int)
    waiting = group.Irecv(inbox, MPI.ANY_SOURCE, MPI.ANY_TAG)
    assert kerf.mpi.partition(group, adjacency[mine], 3).labels.tolist() == expected[mine].tolist()
    group.Send(np.array([42]), group.rank)
    waiting.Wait()
    assert inbox[0] == 42
    group.Free()


@pytest.mark.parametrize("piece_bytes", [8, 1000])
def test_long_messages_go_in_pieces(adjacency, monkeypatch, piece_bytes):
    """As those over 1 GiB do. With 8 bytes, most end exactly with a piece."""
    rows = adjacency[own(402)]
    expected = kerf.mpi.partition(WORLD, rows, 2, preset="fast", gather_size=1000).labels
    monkeypatch.setattr(kerf.mpi, "_PIECE_BYTES", piece_bytes)
    comm = WORLD.Dup()
    assert kerf.mpi.partition(comm, rows, 2, preset="fast", gather_size=1000).labels.tolist() == expected.tolist()
    comm.Free()
