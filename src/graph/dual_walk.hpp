// The dual graph on the host: for meshes with hubs, mixed dimensions or periodic nodes, and for a rank's share of one.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/portable.hpp"

namespace kerf {

struct HostElements {
  std::span<const Index> offsets;
  std::span<const Vertex> members;  // The nodes of each element.
  Vertex nodes = 0;
  std::vector<Vertex> needs;        // By element: the common nodes, from 1, that make any other its neighbour.
  std::span<const Sum> dimensions;  // By element, or empty. Any common node joins elements that differ in it.
  std::span<const Sum> periodic;    // Pairs of nodes.
  std::function<Sum(Vertex)> node_id;
};

// CSR with ascending rows.
struct HostDual {
  std::vector<Index> offsets;
  std::vector<Vertex> neighbours;
};

// The rows of the first `rows` elements. If they are not all, `needs` must be equal. Throws Failure (kBadGraph) in
// place of building a huge graph.
HostDual walk_dual(const HostElements& elements, Vertex rows);

// Whether that many steps from list to list are out of all proportion to the mesh's size.
constexpr bool is_huge(Index walks, Index listed) { return walks > (Index{1} << 28U) && walks / 1024 > listed; }

}  // namespace kerf
