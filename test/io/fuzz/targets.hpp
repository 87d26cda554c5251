// What the fuzzers do with an input. The tests replay the corpus through the same code.
#pragma once

#include <string>
#include <string_view>

#include "io/host_graph.hpp"

namespace kerf::io {

// Of a graph's vertices or row entries, of which there are `count`. Only the first constraint counts.
inline Sum total_weight(const Integers& weights, Index count) {
  Sum total = 0;
  for (Index i = 0; i < count; ++i) total += weights.empty() ? 1 : weights[i * (weights.size() / count)];
  return total;
}
inline Sum total_edge_weight(const HostGraph& graph) { return total_weight(graph.edge_weights, 2 * graph.edges()) / 2; }

// Which promise of HostGraph a graph breaks, or "".
std::string broken_promise(const HostGraph& graph);

// Gives `bytes` to the parser that a folder of the corpus is named after. Returns "" if it throws InputError or gives
// a valid result, and else what is wrong.
std::string run_fuzz_target(const std::string& parser, std::string_view bytes);

}  // namespace kerf::io
