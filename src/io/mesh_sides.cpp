#include "io/mesh_sides.hpp"

#include <algorithm>
#include <numeric>

namespace kerf::io {
namespace {

bool are_next_in_ring(Index a, Index b, Index length) { return b - a == 1 || b - a == length - 1; }

// Of the corners at the places a < b. A pyramid is a ring and a tip; a prism and a hexahedron are two rings.
bool span_an_edge(const ElementShape& cell, Index a, Index b) {
  const Index corners = std::ssize(cell.corners);
  if (cell.dimension < 3) return are_next_in_ring(a, b, corners);
  if (corners == 5) return b == 4 || are_next_in_ring(a, b, 4);
  if (corners != 6 && corners != 8) return true;
  const Index ring = corners / 2;
  return a / ring == b / ring ? are_next_in_ring(a, b, ring) : b - a == ring;
}

// A brace across a cell has its corners too, but not its edges.
bool is_side_of(const ElementShape& side, const ElementShape& cell) {
  const auto has_edge = [&](Vertex from, Vertex to) {
    for (Index a = 0; a < std::ssize(cell.corners); ++a) {
      for (Index b = 0; cell.corners[a] == from && b < std::ssize(cell.corners); ++b) {
        if (cell.corners[b] == to && (a == b || span_an_edge(cell, lesser(a, b), greater(a, b)))) return true;
      }
    }
    return false;
  };
  if (side.dimension >= cell.dimension) return false;
  for (std::size_t i = 0; i < side.corners.size(); ++i) {
    if (!has_edge(side.corners[i], side.corners[(i + 1) % side.corners.size()])) return false;
  }
  return true;
}

}  // namespace

std::vector<bool> find_sides(Vertex elements, Vertex nodes, const std::function<ElementShape(Vertex)>& shape_of) {
  int highest = 0;
  for (Vertex e = 0; e < elements; ++e) highest = greater(highest, shape_of(e).dimension);
  std::vector<Vertex> lower;
  std::vector<bool> is_wanted(nodes);
  for (Vertex e = 0; e < elements; ++e) {
    const ElementShape shape = shape_of(e);
    if (shape.dimension == highest) continue;
    lower.push_back(e);
    for (const Vertex node : shape.corners) is_wanted[node] = true;
  }
  std::vector<bool> is_side(elements);
  if (lower.empty()) return is_side;

  // The elements of each node that a lower one has.
  const auto each_use = [&](const auto& body) {
    for (Vertex e = 0; e < elements; ++e) {
      for (const Vertex node : shape_of(e).corners) {
        if (is_wanted[node]) body(node, e);
      }
    }
  };
  std::vector<Index> starts(Index{nodes} + 1);
  each_use([&](Vertex node, Vertex /*e*/) { ++starts[node]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Vertex> holders(starts.back());
  each_use([&](Vertex node, Vertex e) { holders[--starts[node]] = e; });

  for (const Vertex e : lower) {
    const ElementShape shape = shape_of(e);
    const Vertex rarest =
        std::ranges::min(shape.corners, {}, [&](Vertex node) { return starts[node + 1] - starts[node]; });
    is_side[e] = std::any_of(holders.begin() + starts[rarest], holders.begin() + starts[rarest + 1],
                             [&](Vertex other) { return is_side_of(shape, shape_of(other)); });
  }
  return is_side;
}

}  // namespace kerf::io
