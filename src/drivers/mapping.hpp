// Splits a graph among a machine's largest units with a multilevel run of its own. That is the first step of the
// hierarchical multisection of Schulz and Traeff, "Better process mapping and sparse quadratic assignment" (SEA 2017).
//
// The cut between those units costs the most. A run for all parts at once settles it on a coarse level, where the
// bounds of the small parts then keep it from moving far.
#pragma once

#include "core/request.hpp"
#include "graph/traits.hpp"

namespace kerf::KERF_FLAVOUR {

struct Units {
  Part size = 1;            // In parts.
  Buffer<Part> first_part;  // Of each vertex's unit. Empty if the machine or the graph does not suit the method.
};

// The units may miss the bounds of their parts.
Units split_among_units(Executor& exec, const Graph& graph, const Request& request, const GraphTraits& traits);

}  // namespace kerf::KERF_FLAVOUR
