// What kind of graph it is, as far as the choice of methods depends on that.
#pragma once

#include <vector>

#include "graph/graph.hpp"

namespace kerf::KERF_FLAVOUR {

// They are those of the whole graph, on any number of ranks.
struct GraphTraits {
  bool is_skewed = false;         // Hubs hold a fair share of the edges, as in a social network.
  bool has_edge_weights = false;  // Some edges weigh more than others.
  bool has_weightless_edges = false;
  Sum heaviest_vertex = 1;        // By its first weight.
  std::vector<Sum> weight_units;  // Per constraint, the greatest common divisor of the weights. Empty if all are 1.
};

// Whether a row is far longer than the mean. It takes no launch.
bool has_hub(const Graph& graph);

// It takes a launch only if the graph has a hub or weights.
GraphTraits measure_traits(Executor& exec, const Graph& graph);

}  // namespace kerf::KERF_FLAVOUR
