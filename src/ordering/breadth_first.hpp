// An ordering for locality, on the host.
#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "core/portable.hpp"

namespace kerf {

// Each vertex's position: by part, and within a part breadth first.
inline std::vector<Vertex> number_breadth_first(std::span<const Index> offsets, std::span<const Vertex> neighbours,
                                                std::span<const Sum> parts) {
  std::vector<Vertex> roots(parts.size());
  std::iota(roots.begin(), roots.end(), 0);
  std::ranges::stable_sort(roots, {}, [&](Vertex v) { return parts[v]; });
  std::vector<Vertex> positions(parts.size(), kNone);
  std::vector<Vertex> queue;
  const auto reach = [&](Vertex v) {
    if (positions[v] != kNone) return;
    positions[v] = static_cast<Vertex>(queue.size());
    queue.push_back(v);
  };
  std::size_t next = 0;
  for (const Vertex root : roots) {
    for (reach(root); next < queue.size(); ++next) {
      for (Index e = offsets[queue[next]]; e < offsets[queue[next] + 1]; ++e) {
        if (parts[neighbours[e]] == parts[root]) reach(neighbours[e]);
      }
    }
  }
  return positions;
}

}  // namespace kerf
