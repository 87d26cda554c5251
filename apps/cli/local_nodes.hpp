// The nodes of each part's local mesh, and which of them it exchanges.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "common/mesh_graph.hpp"

namespace kerf::cli {

// Local ids by peer. The two sides of an exchange list the same things in the same order.
using PeerLists = std::map<Part, std::vector<Vertex>>;

struct LocalNodes {
  std::vector<Vertex> nodes;  // The part's own in ascending order, then the others of its cells by owner and id.
  PeerLists shared;           // In an own cell of both parts.
  PeerLists sent;             // From a node's owner to every other part that holds it.
  PeerLists received;
};

// For each periodic node the lowest of those that are one with it, and kNone for the others. Empty if there are none.
std::vector<Vertex> find_originals(const Mesh& mesh);

// `cells` has each part's own cells and its ghosts.
std::vector<LocalNodes> find_local_nodes(const Mesh& mesh, const MeshLabels& labels,
                                         const std::vector<std::span<const Vertex>>& cells);

}  // namespace kerf::cli
