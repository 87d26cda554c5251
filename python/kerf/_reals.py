"""Results from the caller's own values, where the library worked on rounded ones."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ._arrays import HOST, Array, place_of, to_numpy
from ._call import GraphCall
from ._results import IN_EDGE_UNITS, IN_SIZE_UNITS, measures
from ._weights import Scales

MEASURED_BY = {
    "edge_weights": IN_EDGE_UNITS,
    "vertex_sizes": IN_SIZE_UNITS,
    "vertex_weights": ("part_weights", "moved_weight"),
}
# The library takes totals below 2^60, and may add the reverse of each edge.
TOTAL_BITS = 58


def finest(call: GraphCall, values: Array, multiplier: int = 1) -> tuple[Array, float]:
    """A vector times the largest power of two at which its total, times `multiplier`, still fits."""
    place = place_of("", values)
    values = place.cast(values, "float64")
    total = sum(call.gather(float((values * 2.0**-64).sum())))  # Scaled down, so that it cannot overflow.
    scale = 2.0 ** min(TOTAL_BITS - multiplier.bit_length() - math.frexp(total)[1] - 64, 1000)
    return place.cast(values * scale + 0.5, "int64"), scale


def finest_call(call: GraphCall, labels: Array, result: dict[str, Any]) -> GraphCall:
    """An evaluation of the labels with weights that have all the digits of a float."""
    fine = copy.copy(call)
    dropped = ("output", "ceilings", "fixed", "weight_scales")
    fine.arrays = {name: array for name, array in call.arrays.items() if name not in dropped} | {"labels": labels}
    fine.fields = call.fields | {"parts": result["parts"], "symmetrize": 1, "migration_cost": None, "connected": 0}
    edge, vertex, size = call.scales.edge, call.scales.vertex, call.scales.size
    if (values := call.reals.get("edge_weights")) is not None:
        # An edge that outweighs the whole cut is not in it, and must not use up the range.
        may_be_cut = place_of("", values).cast(call.arrays["edge_weights"], "int64") <= result["cut"]
        distances = call.arrays.get("distances", [10 ** max(len(call.arrays.get("hierarchy", ())) - 1, 0)])
        fine.arrays["edge_weights"], edge = finest(call, values * may_be_cut, int(max(distances)))
    if (table := call.reals.get("vertex_weights")) is not None:
        columns, vertex = zip(*(finest(call, column) for column in table.T), strict=True)
        fine.arrays["vertex_weights"] = place_of("", table).xp.stack(columns, 1)
    if (values := call.reals.get("vertex_sizes")) is not None:
        fine.arrays["vertex_sizes"], size = finest(call, values, result["parts"])
    fine.scales = Scales(edge, vertex, size)
    return fine


def true_measures(
    call: GraphCall,
    labels: Array,
    result: dict[str, Any],
    evaluate: Callable[[Any], dict[str, Any]],
    elapsed: Callable[[], float],
) -> dict[str, Any]:
    """An Evaluation's fields. `evaluate` runs a call, so the sums are made wherever the graph is."""
    if not call.reals:
        return measures(result, call.scales, elapsed())
    with call.place.current():
        fine = finest_call(call, labels, result)
    exact = measures(evaluate(fine), fine.scales, 0)
    fields = measures(result, call.scales, elapsed())
    names = [name for argument in call.reals for name in MEASURED_BY[argument] if fields[name] is not None]
    return fields | {name: exact[name] for name in names}


class EdgeValues:
    """Looks up the caller's values for edges of the cleaned graph: repeats add up, and the larger direction counts."""

    def __init__(self, call: GraphCall) -> None:
        self.place, self.vertices = call.place, call.vertices
        offsets = call.arrays.get("offsets")
        sources = to_numpy(call.arrays["sources"]) if offsets is None else HOST.rows(to_numpy(offsets))
        keys = sources.astype(np.int64) * self.vertices + to_numpy(call.arrays["neighbours"])
        self.keys, places = np.unique(keys, return_inverse=True)
        values = call.reals["edge_weights"]
        self.sums = np.bincount(places, to_numpy(place_of("", values).cast(values, "float64")))

    def one_way(self, sources: Array, targets: Array) -> Array:
        keys = sources * self.vertices + targets
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.sums[places], 0)

    def of_rows(self, offsets: Array, neighbours: Array, vertices: Array | None = None) -> Array:
        """For each entry of a CSR graph. `vertices` maps its ids to the call's."""
        ends = np.stack([HOST.rows(to_numpy(offsets)), to_numpy(neighbours)])
        u, v = (ends if vertices is None else to_numpy(vertices)[ends]).astype(np.int64)
        return self.place.move(np.maximum(self.one_way(u, v), self.one_way(v, u)))
