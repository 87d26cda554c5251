// The neighbours of a point of a grid.
#pragma once

#include "graph/blueprint.hpp"

namespace kerf {

struct LatticePoint {
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::int32_t z = 0;
};

// body(y, z, first cell, last cell) for each line along x of the cells that touch `at`, in ascending order.
template <class Body>
KERF_DEVICE void each_line_around(const Box& box, LatticePoint at, Body&& body) {
  for (Index z = greater(at.z - 1, 0); z < lesser(Index{at.z} + 2, box.z); ++z) {
    for (Index y = greater(at.y - 1, 0); y < lesser(Index{at.y} + 2, box.y); ++y) {
      const Index line = (z * box.y + y) * box.x;
      body(y, z, line + greater(at.x - 1, 0), line + lesser(Index{at.x} + 1, box.x - 1));
    }
  }
}

// `Id` is Vertex, or Index for a grid that is spread over ranks.
template <class Id>
struct Stencil {
  Box box;
  bool diagonals = false;

  [[nodiscard]] KERF_DEVICE LatticePoint point(Id v) const {
    const auto width = static_cast<Id>(box.x);
    const auto height = static_cast<Id>(box.y);
    return {static_cast<std::int32_t>(v % width), static_cast<std::int32_t>(v / width % height),
            static_cast<std::int32_t>(v / width / height)};
  }

  template <class Body>
  KERF_DEVICE void each_neighbour(Id v, Body&& body) const {
    const LatticePoint at = point(v);
    each_line_around(box, at, [&](Index y, Index z, Index first, Index last) {
      const Index level = (z * box.y + y) * box.x + at.x;
      for (Index u = first; u <= last; ++u) {
        const int steps = int{u != level} + int{y != at.y} + int{z != at.z};
        if (steps == 1 || (steps > 1 && diagonals)) body(static_cast<Id>(u));
      }
    });
  }
};

}  // namespace kerf
