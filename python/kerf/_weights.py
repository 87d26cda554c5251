"""Makes weights whole, with the scale that the file readers would choose.

Where they are spread over ranks, each decision is taken on what `gather` brings from all of them.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from . import _native
from ._arrays import Array, integers, place_of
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


def make_whole(
    name: str,
    values: Array,
    scale: float | None = None,
    counted: Callable[[], Array] | None = None,
    gather: Gather = alone,
) -> tuple[Array, float]:
    """Returns a vector as integers, and what it was multiplied by. Values that `counted` masks out do not matter."""
    place = place_of(name, values)
    are_floats = place.kind(values) == "f" and len(values) > 0
    epsilon = max(gather(float(place.xp.finfo(values.dtype).eps) if are_floats else 0))
    if not are_floats:
        values = integers(name, values)
        if epsilon > 0:
            values = place.cast(values, "float64")  # Another rank has floats.
        elif scale is None or not any(gather(len(values) > 0)):
            return values, 1
    least, greatest = check_values(name, values, gather)

    def stay(candidates: Array) -> bool:
        telling = candidates[:1] if least == greatest else candidates
        return greatest <= LARGEST_EXACT and all(gather(are_whole(telling, 1, 0)))

    def become_whole(factor: float) -> bool:
        return all(gather(are_whole(values, factor, max(epsilon, 2.0**-50))))

    if scale is None and not stay(values):
        if counted is not None:
            values = values * counted()
            least, greatest = check_values(name, values, gather)
        scale = None if stay(values) else _native.weight_scale(greatest, become_whole)
    if scale is None:
        return place.cast(values, "int32" if greatest < 2**31 else "int64"), 1

    if greatest * scale > LARGEST_EXACT:
        raise ValueError(f"weight_scale takes the largest of {name} past 2^53; give a smaller one")
    scaled = place.cast(values, "float64") * scale
    scaled += 0.5
    whole = place.cast(scaled, "int32" if greatest * scale < 2**30 else "int64")
    whole += (whole == 0) & (values > 0)  # Only 0 becomes 0, so that no weight gets lost.
    return whole, scale


def make_columns_whole(name: str, table: Array, gather: Gather = alone) -> tuple[Array, tuple[float, ...]]:
    """The same for each column of a table by itself."""
    place = place_of(name, table)
    if not any(gather(place.kind(table) == "f")):
        return integers(name, table), (1,) * table.shape[1]
    columns, scales = zip(*(make_whole(name, column, gather=gather) for column in table.T), strict=True)
    return place.xp.stack([place.cast(column, "int64") for column in columns], 1), scales
