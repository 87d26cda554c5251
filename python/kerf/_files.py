"""The file readers of the command line."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _native
from ._arrays import Array
from ._call import MOST_THREADS, MOST_VERTICES
from ._errors import warn
from ._graph import Graph
from ._mesh import Mesh
from ._options import positive, whole

Path: TypeAlias = "str | bytes | os.PathLike[str]"

COLUMNS = ("source_column", "target_column", "weight_column")


def read(reader: Callable[[bytes, dict[str, Any]], dict[str, Any]], path: Path, **fields: Any) -> dict[str, Any]:
    if not isinstance(path, str | bytes | os.PathLike):
        raise TypeError(f"path must be a file's name, not {type(path).__name__}")
    os.stat(path)  # A missing file raises what it does everywhere else in Python.
    fields["threads"] = whole("threads", fields["threads"] or 0, 0, MOST_THREADS)
    if (format := fields["format"]) is not None:
        if not isinstance(format, str):
            raise TypeError(f"format must be a name, not {type(format).__name__}")
        fields["format"] = os.fsencode(format)
    contents = reader(os.fsencode(path), fields)
    for message in contents["warnings"]:
        warn(message)
    return contents


def array(exported: Any, columns: int = 1) -> Array | None:
    if exported is None:
        return None
    values = np.from_dlpack(exported)
    return values if columns == 1 else values.reshape(-1, columns)


def read_graph(
    path: Path,
    *,
    format: Literal["metis", "chaco", "scotch", "dimacs", "mtx", "edges", "csv", "binary"] | None = None,
    symmetrize: bool = False,
    weights: bool = False,
    weight_scale: float | None = None,
    header: bool | None = None,
    columns: Sequence[str | int] = (),
    text_ids: bool = False,
    nodes: Path | None = None,
    vertices: int | None = None,
    vertex_weights: Path | None = None,
    weight_columns: Sequence[str | int] = (),
    balance_degree: bool = False,
    threads: int | None = None,
) -> Graph:
    """Reads a graph file of any format, gzipped or not, exactly as the command line does.

    The vertices come in ascending order of their ids, whatever the order in the file or in `nodes`.

    Args:
        format: By default the file's banner or its extension decides.
        symmetrize: Whether a METIS file may list an edge in one row only.
        weights: Whether the values of a matrix or an edge list become edge weights.
        weight_scale: If given, the weights are the values times this, rounded to whole numbers.
        header: Whether an edge list's first row names its columns. Default: by its looks.
        columns: An edge list's source, target and perhaps weight columns: names, or numbers from 1.
        text_ids: Whether an edge list's ids are text even where they look like numbers.
        nodes: A file that lists an edge list's vertices, those without edges included.
        vertices: Or their number, if their ids count from 0.
        vertex_weights: A file with a row for each id, and columns of weights or masks to balance.
        weight_columns: Those of its columns to use: names, or numbers from 1. Default: all but the id's.
        balance_degree: Whether to add each vertex's degree as a further weight.
    """
    if isinstance(columns, str) or len(columns) not in (0, 2, 3):
        raise ValueError("columns must list a source, a target and perhaps a weight")
    if isinstance(weight_columns, str):
        raise TypeError("weight_columns must be a list of names or numbers")
    contents = read(
        _native.read_graph,
        path,
        format=format,
        symmetrize=bool(symmetrize),
        weights=bool(weights),
        weight_scale=None if weight_scale is None else positive("weight_scale", weight_scale),
        header=None if header is None else bool(header),
        text_ids=bool(text_ids),
        nodes=None if nodes is None else os.fsencode(nodes),
        vertices=None if vertices is None else whole("vertices", vertices, 1, MOST_VERTICES),
        vertex_weights=None if vertex_weights is None else os.fsencode(vertex_weights),
        weight_columns=os.fsencode(",".join(map(str, weight_columns))),
        balance_degree=bool(balance_degree),
        threads=threads,
        **{name: os.fsencode(str(column)) for name, column in zip(COLUMNS, columns, strict=False)},
    )
    arrays = {
        name: array(exported, contents["constraints"] if name == "vertex_weights" else 1)
        for name, exported in contents["arrays"].items()
    }
    ids = contents["names"] or array(contents["numbers"])
    if ids is None:
        ids = range(contents["first_id"], contents["first_id"] + np.from_dlpack(contents["arrays"]["offsets"]).size - 1)
    return Graph(**arrays, ids=ids, reorders_nodes=contents["reorders_nodes"])


def read_mesh(
    path: Path, *, format: Literal["gmsh", "metis", "metis4"] | None = None, threads: int | None = None
) -> Mesh:
    """Reads a Gmsh or METIS mesh. `format` is needed only where a file could be METIS 4's or METIS 5's."""
    contents = read(_native.read_mesh, path, format=format, threads=threads)
    weights = array(contents["element_weights"], contents["constraints"])
    corners = contents.get("corners")
    return Mesh(
        array(contents["offsets"]),
        array(contents["element_nodes"]),
        contents["nodes"],
        weights,
        contents["dimension"] or None,
        None if corners is None else (array(corners[0]), array(corners[1])),
        array(contents["element_dimensions"]),
        array(contents["periodic_nodes"], 2),
    )
