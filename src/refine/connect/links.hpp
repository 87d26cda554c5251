#pragma once

#include "graph/graph.hpp"
#include "refine/work_budget.hpp"

namespace kerf::KERF_FLAVOUR {

// Fixes more vertices, so that those of each part are connected: one part after another takes shortest paths through
// the vertices that are still free. The seed picks the order of the parts and breaks ties. No further part is
// joined once the searches have taken half of what is left of the budget.
Buffer<Part> link_fixed_vertices(Executor& exec, const Graph& graph, Span<const Part> fixed, Part parts,
                                 WorkBudget& budget, std::uint32_t seed);

}  // namespace kerf::KERF_FLAVOUR
