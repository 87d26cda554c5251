"""Saves the parts of a graph for distributed training."""

from __future__ import annotations

import json
import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ._arrays import Array, integers, to_numpy, vector
from ._call import MOST_VERTICES
from ._features import Attributes, Features, attributes_to_save, is_text
from ._halo import DEEPEST
from ._ids import in_vertex_order
from ._options import choice, whole
from ._split import Split

DGL_NODE_TYPE = "_N"
DGL_EDGE_TYPE = "_N:_E:_N"


@dataclass(frozen=True)
class Contents:
    split: Split
    halo: int
    node_features: Features
    edge_features: Features
    name: str


def tensors(features: Features, rows: Array, prefix: str = "") -> dict[str, Array]:
    import torch

    return {
        prefix + name: torch.as_tensor(values[rows]).cpu() for name, values in features.items() if not is_text(values)
    }


def save_extras(attributes: Attributes, holds_text: bool, folder: Path) -> None:
    """What the layout has no place for."""
    arrays = {f"graph/{name}": to_numpy(values) for name, values in attributes.graph.items()}
    for kind, features in () if holds_text else (("node", attributes.node), ("edge", attributes.edge)):
        arrays |= {f"{kind}/{name}": values for name, values in features.items() if is_text(values)}
    if arrays:
        np.savez(folder / "extras.npz", **arrays)


def save_for_numpy(contents: Contents, folder: Path) -> None:
    split = contents.split
    local_ids = split.node_positions - split.node_offsets[split.labels]
    np.savez(folder / "maps.npz", owner=split.labels, owner_id=local_ids)
    for number in range(split.parts):
        part = split.part(number, contents.halo)
        arrays = {
            "num_owned": part.own_nodes,
            "num_owned_edges": part.own_edges,
            "edge_index": part.edge_index,
            "n_id": part.nodes,
            "e_id": part.edges,
            "owner": split.labels[part.nodes],
            "owner_id": local_ids[part.nodes],
        }
        arrays |= {f"node/{name}": to_numpy(values[part.nodes]) for name, values in contents.node_features.items()}
        arrays |= {f"edge/{name}": to_numpy(values[part.edges]) for name, values in contents.edge_features.items()}
        np.savez(folder / f"part_{number}.npz", **arrays)


def save_for_pyg(contents: Contents, folder: Path) -> None:
    import torch

    split = contents.split
    torch.save(torch.tensor(split.labels), folder / "node_map.pt")
    torch.save(torch.tensor(split.labels[split.targets]), folder / "edge_map.pt")
    for number in range(split.parts):
        part = split.part(number, 1)
        nodes, edges = part.nodes[: part.own_nodes], part.edges
        ends = {"edge_id": edges, "row": split.sources[edges], "col": split.targets[edges]}
        files = {
            "graph": {name: torch.tensor(ids) for name, ids in ends.items()} | {"size": (len(split.labels),) * 2},
            "node_feats": {"global_id": torch.tensor(nodes), "feats": tensors(contents.node_features, nodes)},
            "edge_feats": {"global_id": torch.tensor(edges), "feats": tensors(contents.edge_features, edges)},
        }
        (folder / f"part_{number}").mkdir()
        for name, saved in files.items():
            torch.save(saved, folder / f"part_{number}" / f"{name}.pt")
    meta = {"num_parts": split.parts, "is_hetero": False, "is_sorted": True}
    (folder / "META.json").write_text(json.dumps(meta | dict.fromkeys(["node_types", "edge_types", "node_offset"])))


def save_for_dgl(contents: Contents, folder: Path) -> None:
    import dgl
    import torch

    def ranges(offsets: Array) -> Any:
        return np.stack([offsets[:-1], offsets[1:]], axis=1).tolist()

    split = contents.split
    config: dict[str, Any] = {
        "graph_name": contents.name,
        "num_nodes": len(split.labels),
        "num_edges": len(split.targets),
        "part_method": "kerf",
        "num_parts": split.parts,
        "halo_hops": contents.halo,
        "node_map": {DGL_NODE_TYPE: ranges(split.node_offsets)},
        "edge_map": {DGL_EDGE_TYPE: ranges(split.edge_offsets)},
        "ntypes": {DGL_NODE_TYPE: 0},
        "etypes": {DGL_EDGE_TYPE: 0},
    }
    for number in range(split.parts):
        part = split.part(number, contents.halo)
        graph = dgl.graph(tuple(torch.tensor(part.edge_index)), num_nodes=len(part.nodes))
        graph.ndata[dgl.NID] = torch.tensor(split.node_positions[part.nodes])
        graph.edata[dgl.EID] = torch.tensor(split.edge_positions[part.edges])
        graph.ndata["part_id"] = torch.tensor(split.labels[part.nodes])
        graph.ndata["inner_node"] = (torch.arange(len(part.nodes)) < part.own_nodes).to(torch.uint8)
        graph.edata["inner_edge"] = (torch.arange(len(part.edges)) < part.own_edges).to(torch.uint8)
        names = {"part_graph": "graph", "node_feats": "node_feat", "edge_feats": "edge_feat"}
        config[f"part-{number}"] = paths = {key: f"part{number}/{name}.dgl" for key, name in names.items()}
        (folder / f"part{number}").mkdir()
        dgl.save_graphs(str(folder / paths["part_graph"]), [graph])
        of_nodes = tensors(contents.node_features, part.nodes[: part.own_nodes], f"{DGL_NODE_TYPE}/")
        of_edges = tensors(contents.edge_features, part.edges[: part.own_edges], f"{DGL_EDGE_TYPE}/")
        dgl.data.utils.save_tensors(str(folder / paths["node_feats"]), of_nodes)
        dgl.data.utils.save_tensors(str(folder / paths["edge_feats"]), of_edges)
    np.savez(folder / "maps.npz", n_id=split.node_order, e_id=split.edge_order)
    (folder / f"{contents.name}.json").write_text(json.dumps(config, indent=2))


SAVERS = {"numpy": save_for_numpy, "pyg": save_for_pyg, "dgl": save_for_dgl}


def save_parts(
    graph: Any,
    labels: Array,
    folder: str | os.PathLike[str],
    k: int | None = None,
    *,
    layout: Literal["numpy", "pyg", "dgl"] = "numpy",
    halo: int = 1,
    node_features: Features | None = None,
    edge_features: Features | None = None,
    name: str = "graph",
) -> None:
    """Saves each part with its halo, features and id maps. The folder appears whole or not at all.

    The graph's own attributes are saved too: those of a PyG Data or of NetworkX's nodes, its ids as "id", and its
    weights as "edge_weight". extras.npz gets those of the whole graph, and the strings that PyG and DGL cannot hold.

    Args:
        graph: Any that `partition` takes. Its edges keep their direction, and each belongs to its target's part.
        labels: Each node's part.
        folder: Must be new or empty.
        k: Default: the largest label + 1.
        layout: "numpy" needs nothing else. "pyg" is for torch_geometric.distributed and needs torch, and "dgl" is for
            dgl.distributed and needs DGL.
        halo: A part also gets the nodes from which this many edges lead into it. PyG's layout has only 1.
        node_features, edge_features: More arrays of numbers or strings by name, with a row for each node, or for each
            edge in the graph's order.
        name: The graph's name for DGL.
    """
    choice("layout", layout, list(SAVERS))
    whole("halo", halo, 1, 1 if layout == "pyg" else DEEPEST)
    if not re.fullmatch(r"\w+", name):
        raise ValueError(f"name is {name!r}, but may hold only letters, digits and underscores")
    owners = vector("labels", to_numpy(integers("labels", in_vertex_order("labels", labels, graph)))).astype(np.int64)
    if len(owners) == 0 or owners.min() < 0:
        raise ValueError("labels must give every node a part, from 0")
    used = int(owners.max()) + 1
    parts = whole("k", used if k is None else k, used, MOST_VERTICES)
    target = Path(folder).resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise FileExistsError(f"{os.fspath(folder)} exists and is no empty folder")

    split = Split(graph, owners, parts)
    attributes = attributes_to_save(graph, node_features or {}, edge_features or {}, len(owners), len(split.targets))
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".kerf-", dir=target.parent) as scratch:
        # Inside the scratch folder, which only its owner may read.
        staged = Path(scratch) / "parts"
        staged.mkdir()
        SAVERS[layout](Contents(split, halo, attributes.node, attributes.edge, name), staged)
        save_extras(attributes, layout == "numpy", staged)
        staged.replace(target)
