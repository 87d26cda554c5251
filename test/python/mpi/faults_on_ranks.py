"""A fault on one rank is the same exception on all, after which the communicator still works."""

import signal

import kerf
import kerf.mpi
import numpy as np
import pytest
from blocks import RANK, WORLD, grid, own
from mpi4py import MPI

ROWS = grid(12)[own(144)]
ONES = np.ones(48, int)
CONSTANT = np.ones(ROWS.nnz)


def raises_everywhere(kind, message, function):
    with pytest.raises(BaseException, match=message) as caught:
        function()
    assert WORLD.allgather((caught.type, str(caught.value))) == [(kind, str(caught.value))] * 3
    assert kerf.mpi.evaluate(WORLD, ROWS, ONES * RANK).cut == 24
    return caught.value


def with_last_column(column):
    return ROWS.indptr, np.append(ROWS.indices[:-1], column), ROWS.data


class Private(KeyError):
    pass


def raising(error):
    def progress(phase, fraction):
        raise error

    return progress


@pytest.mark.parametrize(
    ("kind", "message", "odd"),
    [
        # Found in Python.
        (TypeError, "rows is a str", {"rows": "graph.mtx"}),
        (TypeError, "unexpected keyword argument 'seeds'", {"seeds": 1}),
        (TypeError, "k must be an integer", {"k": 2.5}),
        (TypeError, "progress must be callable", {"progress": 1}),
        (TypeError, "rows is a coo matrix", {"rows": ROWS.tocoo(), "edge_weights": CONSTANT}),
        (kerf.GraphError, "rows has 100 columns, but the ranks have 144 rows", {"rows": ROWS[:, :100]}),
        (kerf.GraphError, "must be finite, but holds nan", {"rows": ROWS * np.nan}),
        (kerf.GraphError, "must not be negative", {"rows": ROWS * -0.5}),
        (ValueError, "num_vertices is 48, but the ranks have 144", {"num_vertices": 48}),
        (ValueError, "edge_weights is given only on other ranks", {"edge_weights": False}),
        (ValueError, "vertex_weights is given only on other ranks", {"vertex_weights": None}),
        (ValueError, "vertex_weights has 2 per vertex, but 1 on rank 0", {"vertex_weights": np.ones((48, 2))}),
        (ValueError, r"vertex_weights has the shape \(144,\)", {"vertex_weights": np.ones(144)}),
        (ValueError, "weight_scale must be the same as on rank 0", {"weight_scale": 10}),
        # Found in the library.
        (ValueError, "seed must be the same as on rank 0", {"seed": 2}),
        (ValueError, "connected must be the same as on rank 0", {"connected": True}),
        (kerf.GraphError, "144", {"rows": with_last_column(144)}),
        (MemoryError, "budget", {"memory_budget": 100}),
        (kerf.DeviceError, "", {"device": "cuda:99"}),
        # Raised while it runs.
        (kerf.Cancelled, "", {"progress": lambda phase, fraction: False}),
        (ZeroDivisionError, "division by zero", {"progress": lambda phase, fraction: 1 / 0}),
        (KeyboardInterrupt, "KeyboardInterrupt", {"progress": raising(KeyboardInterrupt())}),
    ],
)
def test_a_fault_of_rank_1(kind, message, odd):
    arguments = {"rows": ROWS, "k": 2, "vertex_weights": ONES} | (odd if RANK == 1 else {})
    raises_everywhere(kind, f"^.?rank 1: .*{message}", lambda: kerf.mpi.partition(WORLD, **arguments))


def test_a_one_sided_edge_names_both_ends():
    rows = with_last_column(0) if RANK == 2 else ROWS
    message = r"^rank \d: the graph is not symmetric: vertex \d+ of rank \d lists"
    raises_everywhere(kerf.GraphError, message, lambda: kerf.mpi.partition(WORLD, rows, 2, symmetrize=False))


def test_the_callers_own_exception_arrives_as_its_builtin_base():
    progress = raising(Private("no such phase")) if RANK == 2 else None
    message = "rank 2: Private: .*no such phase"
    error = raises_everywhere(KeyError, message, lambda: kerf.mpi.partition(WORLD, ROWS, 2, progress=progress))
    assert isinstance(error.__cause__, Private) == (RANK == 2)


def test_a_signal_in_the_middle_of_the_exchanges():
    def time_out(number, frame):
        raise TimeoutError("too slow")

    def progress(phase, fraction):
        if RANK == 1 and phase == "ingest":
            signal.setitimer(signal.ITIMER_REAL, 0.002)

    rows = grid(170)[own(170 * 170)]
    before = signal.signal(signal.SIGALRM, time_out)
    raises_everywhere(TimeoutError, "^rank 1: too slow", lambda: kerf.mpi.partition(WORLD, rows, 8, progress=progress))
    signal.signal(signal.SIGALRM, before)


def test_the_lowest_of_several_faults_is_raised():
    raises_everywhere(ValueError, "^rank 1: k is -1", lambda: kerf.mpi.partition(WORLD, ROWS, -RANK or 2))


def test_ranks_that_call_different_functions():
    def call():
        return kerf.mpi.evaluate(WORLD, ROWS, ONES) if RANK == 2 else kerf.mpi.partition(WORLD, ROWS, 2)

    raises_everywhere(ValueError, "^rank 2: evaluate is called here, but partition on rank 0", call)


def test_faults_in_labels_and_destinations():
    for function, name in ((kerf.mpi.evaluate, "labels"), (kerf.mpi.plan_migration, "destinations")):
        for kind, odd in ((TypeError, None), (ValueError, ONES[1:]), (ValueError, -2 * ONES)):
            values = odd if RANK == 2 else ONES
            raises_everywhere(kind, f"^rank 2: .*{name}", lambda: function(WORLD, ROWS, values))  # noqa: B023
    raises_everywhere(ValueError, "^rank 2: .*destinations", lambda: kerf.mpi.plan_migration(WORLD, ROWS, ONES + RANK))


@pytest.mark.parametrize(
    ("kind", "message", "odd"),
    [
        (ValueError, "needs a length of 48", ONES[1:]),
        (ValueError, "float64 items .* but int64 items .* on rank 0", ONES / 2),
        (ValueError, r"shape \(2,\), but", np.ones((48, 2), int)),
        (TypeError, "Python objects", ONES.astype(object)),
        (TypeError, "must not be None", None),
    ],
)
def test_data_that_does_not_fit_the_plan(kind, message, odd):
    plan = kerf.mpi.plan_migration(WORLD, ROWS, ONES)
    raises_everywhere(kind, f"^rank 1: values .*{message}", lambda: plan.move_vertex_data(odd if RANK == 1 else ONES))


def test_unusable_communicators():
    group = WORLD.Split(RANK // 2)
    both = group.Create_intercomm(0, WORLD, 0 if RANK == 2 else 2)
    raises_everywhere(ValueError, "intercommunicator", lambda: kerf.mpi.partition(both, ROWS, 2))
    raises_everywhere(ValueError, "COMM_NULL", lambda: kerf.mpi.partition(MPI.COMM_NULL, ROWS, 2))
    raises_everywhere(TypeError, "must be an mpi4py communicator", lambda: kerf.mpi.partition(ROWS, ROWS, 2))
    both.Free()
    group.Free()


@pytest.mark.parametrize(
    ("version", "believed"),
    [
        ("Open MPI v5.0.3, package: Open MPI", True),
        ("MPICH Version:\t4.1.2\n", True),
        ("Open MPI v4.1.6, package: Open MPI", False),
        ("MPICH Version:\t3.4.3\n", False),
        ("Intel(R) MPI Library 2021.11", False),
    ],
)
def test_only_some_libraries_are_believed_about_cuda(version, believed):
    assert kerf.mpi._answers_at_run_time(version) == believed
