// The dual graph of a mesh whose elements are spread over the ranks, on the host.
#pragma once

#include <span>
#include <vector>

#include "exec/ranks.hpp"

namespace kerf {

// A rank's rows, ascending and from 0.
struct DualRows {
  std::vector<Index> offsets;
  std::vector<Index> neighbours;
};

// Collective. The rank's element e has nodes[offsets[e]] up to offsets[e + 1]. Joins those that share `common` nodes.
DualRows distributed_dual(Ranks& ranks, std::span<const Index> offsets, std::span<const Index> nodes, Index common);

}  // namespace kerf
