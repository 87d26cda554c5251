#pragma once

#include "graph/graph.hpp"

namespace kerf::KERF_FLAVOUR {

// Turns a caller's starting partition into a whole one. Fixed vertices go to their parts, and vertices without a part
// join their neighbours, breadth first. Components without any part share one.
Buffer<Part> complete_start(Executor& exec, const Graph& graph, Span<const Part> start, Span<const Part> fixed,
                            Part parts, std::uint32_t seed);

}  // namespace kerf::KERF_FLAVOUR
