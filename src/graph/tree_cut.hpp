// Connected parts from a spanning tree, on the host.
#pragma once

#include <span>
#include <vector>

#include "core/portable.hpp"

namespace kerf {

struct SpanningTree {
  std::vector<Vertex> order;  // Parents before their children. It holds only the component of vertex 0.
  std::vector<std::vector<Vertex>> children;
};

// Spans each piece of `labels` before it leaves it, so a cut of the tree can keep any of them whole.
SpanningTree span_pieces(std::span<const Index> offsets, std::span<const Vertex> neighbours,
                         std::span<const Sum> labels);

// Gives a subtree to each part whose target is above 0, while there are vertices. With equal targets, no cut of the
// tree has a lighter heaviest part. The weights add up to the targets.
std::vector<Part> cut_tree(SpanningTree tree, std::span<const double> weights, std::span<const double> targets);

}  // namespace kerf
