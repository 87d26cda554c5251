#pragma once

#include "core/request.hpp"
#include "partition/measures.hpp"

namespace kerf {

// Ranks copy a graph of up to this many vertices and row entries for the passes, and a larger one after coarsening it.
// Only tests change it.
inline Index most_copied_work = Index{1} << 24U;

// An upper estimate of what a Search holds beside the engine's working memory. Packing and the
// annealing of volume and of contacts run while the engine holds nothing, and need less than it.
inline std::size_t estimate_search_bytes(const ProblemSize& size, const Request& request) {
  const Index word = size.wide ? 8 : 4;
  const Index candidates = 5 * Index{sizeof(Part)} * size.vertices;
  const Index proxy = request.objective == Objective::kVolume ? word * size.entries : 0;
  const Index links = request.few_neighbours ? lesser(size.entries, Index{size.parts} * size.parts) : 0;
  const Index link_table = Index{sizeof(Link)} * (links + links / 4);
  if (!request.connected) return candidates + proxy + link_table;
  // Shifting works on levels of a hierarchy, and the engine on a copy of one component.
  const Index shifting = (100 + word * size.constraints) * size.vertices;
  const Index component = (24 + 2 * word * (1 + size.constraints)) * size.vertices + (4 + word) * size.entries;
  return 2 * candidates + proxy + link_table + shifting + component;
}

}  // namespace kerf
