"""The cells of a meshio mesh, as lists of nodes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _native
from ._arrays import Array
from ._errors import GraphError

# By a part of the type's name, such as "tetra" of "tetra10" and of "VTK_LAGRANGE_TETRAHEDRON". Corners come first.
CORNERS = {"line": 2, "curve": 2, "triangle": 3, "quad": 4, "tetra": 4, "pyramid": 5, "wedge": 6, "hexahedron": 8}


@dataclass(frozen=True)
class Cells:
    dimension: int
    nodes: tuple[Array, Array]
    """Offsets and nodes."""
    corners: tuple[Array, Array] | None
    dimensions: Array | None
    """By cell, if they differ."""


def corners_of(block: Any) -> Array:
    if block.type.startswith("polygon"):
        return block.data
    for name, count in CORNERS.items():
        if name in block.type.lower():
            return block.data[:, :count]
    raise GraphError(f"mesh has cells of the type {block.type}, whose corners kerf does not know")


def joined(tables: list[Array]) -> tuple[Array, Array]:
    lengths = np.repeat([table.shape[1] for table in tables], [len(table) for table in tables])
    return np.concatenate([[0], np.cumsum(lengths)]), np.concatenate([table.ravel() for table in tables])


def find_sides(blocks: list[Any], nodes: int) -> list[Array]:
    """For each block, which of its cells are faces or edges of others."""
    counts = [len(block) for block in blocks]
    is_side = np.zeros(sum(counts), np.int32)
    if len({block.dim for block in blocks}) > 1:
        offsets, corners = joined([corners_of(block) for block in blocks])
        mesh = {"elements": len(is_side), "nodes": nodes, "offsets": offsets, "element_nodes": corners.astype(np.int64)}
        dimensions = np.repeat([block.dim for block in blocks], counts)
        _native.find_mesh_sides(mesh | {"element_dimensions": dimensions, "output": is_side})
    return np.split(is_side != 0, np.cumsum(counts)[:-1])


def cells_of(mesh: Any) -> Cells:
    """Without points, and without the cells that only mark a boundary."""
    listed = [block for block in mesh.cells if block.dim > 0 and len(block) > 0]
    if not listed:
        raise GraphError("mesh has no lines, faces or volumes")
    kept = [(block, ~sides) for block, sides in zip(listed, find_sides(listed, len(mesh.points)), strict=True)]
    nodes = joined([block.data[mask] for block, mask in kept])
    corners = joined([corners_of(block)[mask] for block, mask in kept])
    dimensions = np.repeat([block.dim for block, _ in kept], [mask.sum() for _, mask in kept])
    return Cells(
        dimension=int(dimensions.max()),
        nodes=nodes,
        corners=None if len(corners[1]) == len(nodes[1]) else corners,
        dimensions=None if dimensions.min() == dimensions.max() else dimensions,
    )


def periodic_nodes_of(mesh: Any) -> Array | None:
    """Each of meshio's links ends in its pairs of nodes."""
    links = getattr(mesh, "gmsh_periodic", None)
    return np.concatenate([np.reshape(link[-1], (-1, 2)) for link in links]).astype(np.int64) if links else None
