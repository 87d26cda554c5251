"""Runs ParMETIS on a binary graph, under the Python of its own MPI. Usage: parmetis.py GRAPH PARTS SEED LABELS"""

import ctypes
import sys
from pathlib import Path
from typing import Any

import c_calls
import numpy as np
from mpi4py import MPI

HEADER_BYTES = 64
TOLERANCE = 1.03


def read_rows(path: str, comm: Any) -> list[Any]:
    """The distribution, offsets and neighbours of an unweighted graph, whose layout docs/formats.md gives."""
    vertices = int(np.fromfile(path, np.int64, count=1, offset=16)[0])
    if np.fromfile(path, np.uint8, count=3, offset=48).tolist() != [4, 0, 0]:
        sys.exit("ParMETIS runs here only on unweighted graphs with 32-bit offsets")
    # As in kerf-mpi, the ranks get equal sums of rows and entries.
    work = np.fromfile(path, np.int32, count=vertices + 1, offset=HEADER_BYTES) + np.arange(vertices + 1)
    starts = np.searchsorted(work, work[-1] * np.arange(comm.size + 1) // comm.size)
    first, end = map(int, starts[comm.rank : comm.rank + 2])
    offsets = np.fromfile(path, np.int32, count=end - first + 1, offset=HEADER_BYTES + 4 * first)
    at = HEADER_BYTES + (vertices + 2) // 2 * 8 + 4 * int(offsets[0])
    neighbours = np.fromfile(path, np.int32, count=int(offsets[-1] - offsets[0]), offset=at)
    return [starts.astype(np.int32), offsets - offsets[0], neighbours]


def address(comm: Any) -> ctypes.c_void_p:
    return ctypes.c_void_p(MPI._addressof(comm))


def main(graph: str, parts: int, seed: int, output: str) -> None:
    comm = MPI.COMM_WORLD
    library = ctypes.CDLL(str(Path(sys.prefix, "lib/libparmetis.so")))
    rows = read_rows(graph, comm)
    labels = np.empty(len(rows[1]) - 1, np.int32)
    balance = [np.full(parts, 1 / parts, np.float32), np.array([TOLERANCE], np.float32)]
    arguments = [*rows, None, None, 0, 0, 1, parts, *balance, np.array([1, 0, seed], np.int32), 0, labels]
    comm.Barrier()
    start = MPI.Wtime()
    c_calls.call(library, "ParMETIS_V3_PartKway", *arguments, address(comm))
    seconds = comm.allreduce(MPI.Wtime() - start, MPI.MAX)
    pieces = comm.gather(labels)
    if pieces is not None:
        np.savetxt(output, np.concatenate(pieces), "%d")
        print(seconds)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4])
