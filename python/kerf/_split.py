"""A directed graph split among parts, as GNN frameworks split it: an edge belongs to the part of its target."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ._arrays import Array, integers, on_host, to_numpy, vector
from ._errors import GraphError
from ._graph import adjacency_of


def directed_edges(graph: Any, nodes: int) -> tuple[Array, Array]:
    """Sources and targets in the graph's own order, with its loops and repeats."""
    adjacency = adjacency_of(graph, {}, False)
    targets = vector("graph", to_numpy(integers("graph", adjacency.neighbours))).astype(np.int64)
    vertices = adjacency.vertices
    if adjacency.offsets is None:
        sources = to_numpy(integers("graph", adjacency.sources)).astype(np.int64)
    else:
        offsets = on_host("graph (offsets)", adjacency.offsets)
        vertices = len(offsets) - 1
        sources = np.repeat(np.arange(vertices), np.diff(offsets))
    if vertices not in (None, nodes):
        raise ValueError(f"labels has {nodes} values, but graph has {vertices} vertices")
    for ends in (vector("graph", sources, len(targets)), targets):
        if len(strays := ends[(ends < 0) | (ends >= nodes)]) > 0:
            raise GraphError(f"graph has the vertex {strays[0]}, but labels has only those from 0 to {nodes - 1}")
    return sources, targets


def inverse(order: Array) -> Array:
    positions = np.empty_like(order)
    positions[order] = np.arange(len(order))
    return positions


def stable_order(keys: Array, bound: int) -> Array:
    """Of keys from 0 to below `bound`. NumPy sorts values several times as fast as it sorts their places."""
    bits = len(keys).bit_length()
    if bound.bit_length() + bits > 63:
        return np.argsort(keys, kind="stable")
    packed = keys.astype(np.int64, copy=False) << bits | np.arange(len(keys))
    packed.sort()
    return packed & ((1 << bits) - 1)


@dataclass(frozen=True)
class Part:
    """Its own nodes and edges come first, then the halo's by distance."""

    nodes: Array
    edges: Array
    own_nodes: int
    own_edges: int
    edge_index: Array
    """In local ids."""


class Split:
    """Nodes are ordered by part and then id, and edges by that order of their targets."""

    def __init__(self, graph: Any, labels: Array, parts: int) -> None:
        self.labels, self.parts = labels, parts
        self.sources, self.targets = directed_edges(graph, len(labels))
        self.node_order = stable_order(labels, parts)
        self.node_positions = inverse(self.node_order)
        self.node_offsets = np.searchsorted(labels[self.node_order], np.arange(parts + 1))
        columns = self.node_positions[self.targets]
        self.edge_order = stable_order(columns, len(labels))
        self._column_offsets = np.concatenate([[0], np.cumsum(np.bincount(columns, minlength=len(labels)))])
        self.edge_offsets = self._column_offsets[self.node_offsets]
        self._local_ids = np.full(len(labels), -1)  # `part` fills in its nodes, and clears them again.

    @cached_property
    def edge_positions(self) -> Array:
        return inverse(self.edge_order)

    def edges_into(self, nodes: Array) -> Array:
        begins = self._column_offsets[self.node_positions[nodes]]
        lengths = self._column_offsets[self.node_positions[nodes] + 1] - begins
        return self.edge_order[np.repeat(begins - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())]

    def part(self, part: int, halo: int) -> Part:
        """With all that `halo` rounds of messages to its own nodes pass through."""
        nodes = frontier = self.node_order[self.node_offsets[part] : self.node_offsets[part + 1]]
        own_nodes, layers, local_ids = len(nodes), [], self._local_ids
        local_ids[nodes] = np.arange(own_nodes)
        for _ in range(halo):
            layers.append(self.edges_into(frontier))
            reached = self.sources[layers[-1]]
            frontier = np.unique(reached[local_ids[reached] < 0])
            local_ids[frontier] = len(nodes) + np.arange(len(frontier))
            nodes = np.concatenate([nodes, frontier])
        edges = np.concatenate(layers)
        local = local_ids[np.stack([self.sources[edges], self.targets[edges]])]
        local_ids[nodes] = -1
        return Part(nodes, edges, own_nodes, len(layers[0]), local)
