// Tells the elements that only mark a face or an edge of another from those that are cells of their own.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/portable.hpp"

namespace kerf::io {

struct ElementShape {
  int dimension = 0;
  std::span<const Vertex> corners;  // In Gmsh's or VTK's order.
};

// For each element, whether it is a side of one of a higher dimension.
std::vector<bool> find_sides(Vertex elements, Vertex nodes, const std::function<ElementShape(Vertex)>& shape_of);

}  // namespace kerf::io
