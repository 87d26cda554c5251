"""Partitioning for PyTorch Geometric: clusters for Cluster-GCN, and parts with halos for distributed training."""

from __future__ import annotations

import copy
import hashlib
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import torch
import torch_geometric.loader
from torch_geometric.data import Data, HeteroData
from torch_geometric.utils import select

from . import _native
from ._arrays import numbers, to_numpy
from ._halo import DEEPEST, halo_plan
from ._options import DeviceOptions, PartitionOptions, accepted, choice, whole
from ._partition import partition
from ._results import Partition

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["ClusterData", "ClusterLoader", "DistributedData", "balance_weights"]

MOST_CATEGORIES = 64
BALANCED_IF_PRESENT = ("train_mask", "val_mask", "test_mask", "node_type")


def balance_weights(data: Data, balance: Sequence[str]) -> torch.Tensor:
    """A row of `vertex_weights` per node, with columns for each name in `balance`.

    "nodes" counts nodes and "edges" their incoming edges. Any other name is a node attribute: a boolean one is a mask,
    an integer one gets a column for each of its values from 0 up, and a floating-point one is a weight.
    """
    if isinstance(balance, str) or not balance:
        raise ValueError("balance must be a list of names")
    device = data.edge_index.device
    columns = []
    for name in balance:
        if name == "nodes":
            columns.append(torch.ones(data.num_nodes, 1, dtype=torch.int64, device=device))
        elif name == "edges":
            targets = numbers("data.edge_index", data.edge_index)[1]
            # The library names any id that is out of range.
            targets = targets.clamp(0, max(data.num_nodes - 1, 0))
            columns.append(torch.bincount(targets, minlength=data.num_nodes)[:, None])
        else:
            columns.append(attribute_columns(data, name).to(device))
    whole_numbers = not any(column.is_floating_point() for column in columns)
    if whole_numbers:
        return torch.cat([column.long() for column in columns], dim=1)
    return torch.cat([column.double() for column in columns], dim=1)


def attribute_columns(data: Data, name: str) -> torch.Tensor:
    if name not in data or not data.is_node_attr(name):
        raise ValueError(f"balance names {name!r}, which is not 'nodes', 'edges' or a node attribute of data")
    values = torch.as_tensor(data[name]).reshape(data.num_nodes, -1)
    if values.dtype == torch.bool or values.is_floating_point():
        return values
    categories = values[values >= 0].unique()
    if values.shape[1] != 1 or len(categories) > MOST_CATEGORIES:
        raise ValueError(
            f"balance names {name!r}, whose integers are categories, so it needs one column and at most "
            f"{MOST_CATEGORIES} values; make it floating-point to use it as a weight"
        )
    return values == categories


def with_balance(data: Data, balance: Sequence[str] | None, options: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(data, Data) or "edge_index" not in data:
        raise TypeError("data must be a torch_geometric.data.Data with an edge_index")
    if balance is None:
        return options
    if "vertex_weights" in options:
        raise ValueError("give balance or vertex_weights, not both")
    return options | {"vertex_weights": balance_weights(data, balance)}


def fingerprint(data: Data, options: dict[str, Any]) -> str:
    """Changes with whatever the partition depends on."""
    inputs = {"version": _native.version, "nodes": data.num_nodes, "edges": data.edge_index, "own": data.edge_weight}
    inputs |= {
        name: value for name, value in options.items() if name not in {"progress", *DeviceOptions.__annotations__}
    }
    inputs["place"] = str(data.edge_index.device)  # Tensors are loaded where they were saved.
    digest = hashlib.sha256()
    for name, value in sorted(inputs.items()):
        value = data[value] if isinstance(value, str) and value in data else value
        if hasattr(value, "shape"):
            array = numbers(name, value)
            array = to_numpy(array.double() if array.dtype == torch.bfloat16 else array)
            value = (array.shape, str(array.dtype), hashlib.sha256(array.tobytes()).digest())
        digest.update(repr((name, value)).encode())
    return digest.hexdigest()[:16]


class ClusterData(torch_geometric.loader.ClusterData):
    """PyG's ClusterData with kerf in place of METIS, for PyG's own ClusterLoader.

    It works on the device of `data`, honours `data.edge_weight` and takes directed graphs. `recursive` selects among
    METIS's algorithms, and has no effect. The default `filename` changes with the graph and the options. `balance` is
    as for `balance_weights`, and the other options are those of `kerf.partition`.

    Attributes:
        result: What `kerf.partition` returned, or None if the clusters were loaded from `save_dir`.
    """

    def __init__(
        self,
        data: Data,
        num_parts: int,
        recursive: bool = False,
        save_dir: str | None = None,
        filename: str | None = None,
        log: bool = True,
        keep_inter_cluster_edges: bool = False,
        sparse_format: Literal["csr", "csc"] = "csr",
        *,
        balance: Sequence[str] | None = None,
        **options: Unpack[PartitionOptions],
    ) -> None:
        whole("num_parts", num_parts, 1, sys.maxsize)
        choice("sparse_format", sparse_format, ("csr", "csc"))
        settings = with_balance(data, balance, accepted("ClusterData", options, PartitionOptions))
        if save_dir is not None and filename is None:
            filename = f"kerf-{sparse_format}-{fingerprint(data, settings)}.pt"
        self.result: Partition | None = None
        self._problem = (data, settings)
        # PyG unpickles a saved file without restraint, and warns, unless its one class is allowed.
        with torch.serialization.safe_globals([torch_geometric.loader.cluster.Partition]):
            super().__init__(
                data, num_parts, recursive, save_dir, filename, False, keep_inter_cluster_edges, sparse_format
            )
        del self._problem
        if log and self.result is not None:
            print(f"kerf: {self.result}", file=sys.stderr)

    def _metis(self, edge_index: torch.Tensor, num_nodes: int) -> torch.Tensor:
        """The one step of PyG's constructor that partitions."""
        data, settings = self._problem
        self.result = partition(data, self.num_parts, **settings)
        return self.result.labels


class ClusterLoader(torch_geometric.loader.ClusterLoader):
    """PyG's ClusterLoader, which also takes batches without edges, and leaves those of a graph on a GPU there."""

    def _collate(self, batch: list[int]) -> Data:
        # PyG makes a batch's node ids on the default device, and then refuses to match them with edges elsewhere.
        with self.cluster_data.partition.index.device:
            clusters = self.cluster_data.partition
            chosen = torch.as_tensor(batch)
            begins, ends = clusters.partptr[chosen], clusters.partptr[chosen + 1]
            if (clusters.indptr[begins] < clusters.indptr[ends]).any():
                return super()._collate(batch)
            return self._without_edges(torch.cat([torch.arange(*run) for run in zip(begins, ends, strict=True)]))

    def _without_edges(self, nodes: torch.Tensor) -> Data:
        """PyG fails on such a batch, because it takes the largest of no ids."""
        data, edges = self.cluster_data.data, nodes[:0]
        batch = copy.copy(data)
        for name, value in data.items():
            if name == "num_nodes":
                batch.num_nodes = len(nodes)
            elif data.is_node_attr(name) or data.is_edge_attr(name):
                batch[name] = select(value, nodes if data.is_node_attr(name) else edges, data.__cat_dim__(name, value))
        batch.edge_index = torch.stack([edges, edges])
        return batch


class DistributedData(torch.utils.data.Dataset):
    """A graph split for distributed training: item i is part i's subgraph, with its halo.

    Args:
        data: A Data, or a HeteroData, which is made homogeneous.
        num_parts: The number of parts.
        halo: A part also gets the nodes within this many edges of it, in either direction. With a halo of d, a GNN of
            d layers gives the part's own nodes the output that the whole graph would, unless it uses the degrees of
            the outermost nodes, as GCN does: that takes d + 1.
        balance: What to balance, as for `balance_weights`. Default: nodes, edges, and whichever of train_mask,
            val_mask, test_mask and node_type `data` has.
        options: Those of `kerf.partition`. objective="volume" minimises the nodes in halos of depth 1.

    An item has every attribute of `data`, with the part's own nodes first, and also:
        num_owned: How many nodes are the part's own.
        n_id, e_id: Each node's and edge's id in `data`.
        owner, owner_id: The part that owns each node, and the node's local id there.
        hop: Each node's distance from the part.

    Attributes:
        result: What `kerf.partition` returned. `result.labels` is each node's part.
        local_ids: Each node's id within its own part.
        plan: The `kerf.HaloPlan`, with the lists to send and receive by.
    """

    def __init__(
        self,
        data: Data | HeteroData,
        num_parts: int,
        *,
        halo: int = 1,
        balance: Sequence[str] | None = None,
        **options: Unpack[PartitionOptions],
    ) -> None:
        whole("num_parts", num_parts, 1, sys.maxsize)
        whole("halo", halo, 0, DEEPEST)
        self.data = data.to_homogeneous() if isinstance(data, HeteroData) else data
        settings = accepted("DistributedData", options, PartitionOptions)
        if balance is None and "vertex_weights" not in settings and isinstance(self.data, Data):
            balance = ["nodes", "edges", *(name for name in BALANCED_IF_PRESENT if name in self.data)]
        self.result = partition(self.data, num_parts, **with_balance(self.data, balance, settings))

        labels = self.result.labels
        device_options = {name: value for name, value in settings.items() if name in DeviceOptions.__annotations__}
        self.plan = halo_plan(self.data, labels, num_parts, depth=halo, edge_weights=False, **device_options)
        self.local_ids = self.plan.positions - labels.new_tensor(self.plan.part_offsets)[labels]

    def __len__(self) -> int:
        return len(self.plan.subdomains)

    def __getitem__(self, part: int) -> Data:
        subdomain = self.plan.subdomains[part]
        nodes = subdomain.vertices.long()
        numbered = copy.copy(self.data)
        # PyG tells an attribute of edges by its name if there are as many edges as nodes.
        numbered.kerf_edge_id = torch.arange(self.data.num_edges, device=nodes.device)
        item = numbered.subgraph(nodes)
        item.e_id = item.pop("kerf_edge_id")
        item.n_id = nodes
        item.owner = self.result.labels[nodes]
        item.owner_id = self.local_ids[nodes]
        item.hop = subdomain.hops.long()
        item.num_owned = subdomain.owned
        return item
