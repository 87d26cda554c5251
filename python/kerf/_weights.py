"""Makes weights whole, with the scale that the file readers would choose.

Where they are spread over ranks, each decision is taken on what `gather` brings from all of them.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _native
from ._arrays import Array, integers, place_of, to_numpy
from ._errors import GraphError
from ._ranks import Gather, alone

LARGEST_EXACT = 2.0**53
SAMPLE = 1024


@dataclass(frozen=True)
class Scales:
    """The factors between the caller's units and the library's."""

    edge: float
    vertex: tuple[float, ...]
    size: float


@dataclass(frozen=True)
class Whole:
    """Weights for the library: about `scale` times the caller's."""

    weights: Array
    scale: Any = 1
    """A float, or a tuple of them for a table."""
    reals: Array | None = None
    """The caller's values, unless dividing by the scale gives them back."""


def check_values(name: str, values: Array, gather: Gather = alone) -> tuple[float, float]:
    """Returns the least and the greatest."""
    least, greatest = (float(values.min()), float(values.max())) if len(values) else (math.inf, 0)
    if math.isnan(least) or math.isinf(greatest):
        raise GraphError(f"{name} must be finite, but holds {greatest}")
    if least < 0:
        raise GraphError(f"{name} must not be negative, but holds {least:g}")
    return min(gather(least)), max(gather(greatest))


def are_ones(values: Array) -> bool:
    return all(bool((part == 1).all()) for part in (values[:SAMPLE], values))


def are_whole(values: Array, factor: float, tolerance: float) -> bool:
    # The first few values nearly always settle it.
    for part in (values[:SAMPLE], values):
        if factor == 1:
            whole = part == part.round()
        else:
            scaled = place_of("", part).cast(part, "float64") * factor
            whole = abs(scaled - scaled.round()) <= tolerance * scaled
        if not bool(whole.all()):
            return False
    return True


def rounded(values: Array, factors: Array | float) -> Array:
    place = place_of("", values)
    scaled = place.cast(values, "float64") * factors
    scaled += 0.5
    whole = place.cast(scaled, "int32" if len(scaled) == 0 or float(scaled.max()) < 2**30 else "int64")
    whole += (whole == 0) & (values > 0)  # Only 0 becomes 0, so that no weight gets lost.
    return whole


def scaled_as_in_files(values: Array, of_edges: bool, epsilon: float, gather: Gather) -> Whole:
    place = place_of("", values)
    bins = place.xp.frexp(place.cast(values, "float64"))[1] - _native.lowest_weight_exponent
    counts = np.sum(gather(to_numpy(place.xp.bincount(bins[values > 0], minlength=_native.weight_bins))), axis=0)

    def become_whole(factor: float) -> bool:
        return all(gather(are_whole(values, factor, max(epsilon, 2.0**-50))))

    scale, factors = _native.weight_scales(counts.tolist(), of_edges, become_whole)
    if factors[0] != factors[-1]:
        return Whole(rounded(values, place.move(np.array(factors))[bins]), scale, values)
    if scale == 1 and become_whole(1):
        return Whole(place.cast(values, "int64"))
    return Whole(rounded(values, scale), scale, None if scale > 1 and become_whole(scale) else values)


def make_whole(
    name: str,
    values: Array,
    scale: float | None = None,
    without_loops: Callable[[], Array] | None = None,
    gather: Gather = alone,
) -> Whole:
    """Of a vector. Edge weights come with `without_loops`, which gives a mask of the entries that count."""
    place = place_of(name, values)
    are_floats = place.kind(values) == "f" and len(values) > 0
    epsilon = max(gather(float(place.xp.finfo(values.dtype).eps) if are_floats else 0))
    if not are_floats:
        values = integers(name, values)
        if epsilon > 0:
            values = place.cast(values, "float64")  # Another rank has floats.
        elif scale is None or not any(gather(len(values) > 0)):
            return Whole(values)
    least, greatest = check_values(name, values, gather)

    if scale is not None:
        if greatest * scale > LARGEST_EXACT:
            raise ValueError(f"weight_scale takes the largest of {name} past 2^53; give a smaller one")
        return Whole(rounded(values, scale), scale, values)
    if greatest < 2**31 and all(gather(are_whole(values[:1] if least == greatest else values, 1, 0))):
        return Whole(place.cast(values, "int32"))
    if without_loops is not None:
        values = values * without_loops()
    return scaled_as_in_files(values, without_loops is not None, epsilon, gather)


def make_columns_whole(name: str, table: Array, gather: Gather = alone) -> Whole:
    """The same for each column of a table by itself."""
    place = place_of(name, table)
    if not any(gather(place.kind(table) == "f")):
        return Whole(integers(name, table), (1,) * table.shape[1])
    columns = [make_whole(name, column, gather=gather) for column in table.T]
    return Whole(
        place.xp.stack([place.cast(column.weights, "int64") for column in columns], 1),
        tuple(column.scale for column in columns),
        None if all(column.reals is None for column in columns) else table,
    )
