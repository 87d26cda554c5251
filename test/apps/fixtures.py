"""The inputs that the tests name. The small ones are files in cases/, and the large ones are made here."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, permutations, product
from pathlib import Path
from random import Random

CASES = Path(__file__).resolve().parent / "cases"

Rows = list[list[int]]


def draws() -> Callable[[int], int]:
    """Numbers below a bound. Only `random()` gives the same sequence in every release of Python."""
    source = Random(1)
    return lambda bound: int(source.random() * bound)


def lines(rows: Iterable[Iterable[object]]) -> str:
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def metis(
    rows: Rows,
    vertex_weights: Callable[[int], Sequence[int]] | None = None,
    edge_weight: Callable[[int, int], int] | None = None,
) -> str:
    """`edge_weight` gets an edge's lower end first."""
    header: list[object] = [len(rows), sum(map(len, rows)) // 2]
    if vertex_weights or edge_weight:
        header.append(f"0{int(bool(vertex_weights))}{int(bool(edge_weight))}")
    if vertex_weights and len(vertex_weights(0)) > 1:
        header.append(len(vertex_weights(0)))
    body = [list(vertex_weights(v)) if vertex_weights else [] for v in range(len(rows))]
    for v, row in enumerate(rows):
        for u in row:
            body[v] += [u + 1, edge_weight(min(u, v), max(u, v))] if edge_weight else [u + 1]
    return lines([header, *body])


def adjacency(vertices: int, edges: Iterable[tuple[int, int]]) -> Rows:
    rows: list[set[int]] = [set() for _ in range(vertices)]
    for u, v in edges:
        rows[u].add(v)
        rows[v].add(u)
    return [sorted(row) for row in rows]


def grid(side: int) -> Rows:
    """Its rows do not ascend: left, right, up, down."""
    steps = ((-1, 0), (1, 0), (0, -1), (0, 1))
    return [
        [(y + dy) * side + x + dx for dx, dy in steps if 0 <= x + dx < side and 0 <= y + dy < side]
        for y, x in product(range(side), repeat=2)
    ]


def mostly_zero_edges() -> str:
    draw, rows = draws(), grid(40)
    weights = {(v, u): int(draw(3) == 0) for v, row in enumerate(rows) for u in row if v < u}
    return metis(rows, edge_weight=lambda v, u: weights[v, u])


def training_graph() -> str:
    """Preferential attachment. The weights are masks for training, validation and test, and the degree under each."""
    draw, ends = draws(), [0, 1, 1, 2, 2, 0]
    for v in range(3, 3000):
        ends += [end for u in [ends[draw(len(ends))] for _ in range(3)] for end in (u, v)]
    rows = adjacency(3000, zip(ends[::2], ends[1::2], strict=True))

    def weights(v: int) -> list[int]:
        masks = [int(v < 150), int(150 <= v < 450), int(v >= 450)]
        return masks + [mask * len(rows[v]) for mask in masks]

    return metis(rows, weights)


def clusters() -> str:
    """A ring of 40 clusters of 16 vertices, whose inner edges are heavy."""
    draw = draws()
    inner = [(v, u) for v in range(640) for u in range(v + 1, v - v % 16 + 16) if draw(3) == 0]
    rows = adjacency(640, inner + [(v, (v + 1) % 640) for v in range(640)])
    return metis(rows, edge_weight=lambda v, u: 5 + (u * v) % 15 if v // 16 == u // 16 else 1)


def directed() -> str:
    draw = draws()
    return metis([[(v + step) % 600 for step in accumulate(1 + draw(149) for _ in range(4))] for v in range(600)])


def river() -> str:
    """A tree whose vertices join one of the last few, with uneven weights."""
    draw = draws()
    rows = adjacency(1200, [(v, v - 1 - draw(min(v, 8))) for v in range(1, 1200)])
    weights = [1 + draw(100) for _ in rows]
    return metis(rows, lambda v: [weights[v]])


def quadrilaterals() -> str:
    corners = [1 + 31 * y + x for y in range(30) for x in range(30)]
    return lines([[900], *([v, v + 31, v + 32, v + 1] for v in corners)])


def tetrahedra() -> str:
    """Six to each cube of a box, with METIS 4's header."""
    sides, strides = (6, 4, 4), (25, 5, 1)
    corners = [1 + sum(map(math.prod, zip(at, strides, strict=True))) for at in product(*map(range, sides))]
    return lines([[576, 2], *(accumulate(steps, initial=v) for steps in permutations(strides) for v in corners)])


MAKERS: dict[str, Callable[[], str]] = {
    "grid40x40.graph": lambda: metis(grid(40)),
    "grid50x50.graph": lambda: metis(grid(50)),
    "grid64x64.graph": lambda: metis(grid(64)),
    "two_islands.graph": lambda: metis(grid(20) + [[400 + u for u in row] for row in grid(20)]),
    "self_loops.graph": lambda: metis([[*row, v] for v, row in enumerate(grid(40))]),
    "upper_triangle.graph": lambda: metis([[u for u in row if u > v] for v, row in enumerate(grid(40))]),
    "zero_vwgt.graph": lambda: metis(grid(40), lambda v: [0]),
    "sum_overflow_vwgt.graph": lambda: metis(grid(40), lambda v: [3_000_000]),
    "skewed_vwgt.graph": lambda: metis(grid(16), lambda v: [1 if v % 37 else 1000]),
    "packable_vwgt.graph": lambda: metis(grid(20), lambda v: [40 if v < 16 else 1]),
    "two_con.graph": lambda: metis(grid(30), lambda v: [1, 1 + v % 7]),
    "sum_overflow_ewgt.graph": lambda: metis(grid(40), edge_weight=lambda v, u: 100_000_000),
    "huge_ewgt.graph": lambda: metis(grid(40), edge_weight=lambda v, u: 1 if v % 5 else 2**31 - 1),
    "zero_ewgt.graph": mostly_zero_edges,
    "gnn_6con.graph": training_graph,
    "clusters640.graph": clusters,
    "directed.graph": directed,
    "river.graph": river,
    "quads30x30.mesh": quadrilaterals,
    "tets_metis4.mesh": tetrahedra,
}


def text_of(name: str) -> str:
    return MAKERS[name]() if name in MAKERS else (CASES / name).read_text()
