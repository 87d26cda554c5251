"""Halo plans: what each part needs to run on its own process."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from ._arrays import Array
from ._call import GraphCall
from ._options import GraphOptions, accepted, required, whole
from ._reals import EdgeValues
from ._results import Counts

if TYPE_CHECKING:
    from typing_extensions import Unpack

DEEPEST = 255
ON_HOST = ("peers", "send_offsets", "receive_offsets")


@dataclass(frozen=True, kw_only=True, eq=False)
class Subdomain:
    """One part. Its local ids run over its own vertices by ascending id, then its ghosts by owner and then id."""

    owned: int
    ghosts: int
    vertices: Array
    """By local id: the id in the whole graph."""
    hops: Array
    """By local id: the distance from the part."""
    offsets: Array
    """With `neighbours`, the edges among these vertices as CSR in local ids."""
    neighbours: Array
    origins: Array
    """By entry: its first place among the input's entries, or -1 if symmetrising added it."""
    edge_weights: Array | None
    peers: Counts
    """The parts that this one exchanges with. It and the two arrays of offsets are NumPy's."""
    send_offsets: Counts
    """Peer i gets the local ids send_vertices[send_offsets[i]:send_offsets[i + 1]]..."""
    send_vertices: Array
    receive_offsets: Counts
    """...and fills those from owned + receive_offsets[i] up to owned + receive_offsets[i + 1]."""


@dataclass(frozen=True, kw_only=True, eq=False)
class HaloPlan:
    order: Array
    """The vertices by part, then by id."""
    positions: Array
    """The inverse of `order`."""
    part_offsets: Counts
    """Where each part begins in `order`."""
    subdomains: list[Subdomain]


def halo_plan(
    graph: Any, labels: Array, k: int | None = None, *, depth: int = 1, **options: Unpack[GraphOptions]
) -> HaloPlan:
    """Each part's local graph, with the other parts' vertices within `depth` edges as ghosts, and its exchanges.

    The arrays are in the graph's framework and on its device. k defaults to the largest label + 1.
    """
    call = GraphCall(graph, accepted("halo_plan", options, GraphOptions), required("labels", labels))
    if k is not None:
        call.add_parts(k)
    call.fields["depth"] = whole("depth", depth, 0, DEEPEST)
    plan = call.run(_native.halo_plan)
    values = EdgeValues(call) if "edge_weights" in call.reals else None

    def subdomain(exported: dict[str, Any]) -> Subdomain:
        fields: dict[str, Any] = {name: np.from_dlpack(exported.pop(name)).astype(np.int64) for name in ON_HOST}
        arrays = call.place.copy_all(exported)
        if values is not None:
            with call.place.current():
                arrays["edge_weights"] = values.of_rows(arrays["offsets"], arrays["neighbours"], arrays["vertices"])
        elif call.scales.edge != 1:
            with call.place.current():
                weights = arrays["edge_weights"]
                weights = call.place.zeros(len(arrays["neighbours"])) + 1 if weights is None else weights
                arrays["edge_weights"] = call.place.cast(weights, "float64") / call.scales.edge
        return Subdomain(**(arrays | fields))

    subdomains = [subdomain(exported) for exported in plan.pop("subdomains")]
    part_offsets = np.from_dlpack(plan.pop("part_offsets")).astype(np.int64)
    return HaloPlan(part_offsets=part_offsets, subdomains=subdomains, **call.place.copy_all(plan))
