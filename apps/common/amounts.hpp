// A partition's cuts and weights in the units of the input, which may have had decimals.
#pragma once

#include <kerf/kerf.hpp>
#include <span>
#include <string>
#include <vector>

#include "common/files.hpp"

namespace kerf::cli {

// Holds every 64-bit integer exactly.
using Amount = long double;

// "1,234,567", or "437.25".
std::string amount_text(Amount amount);
bool is_whole(Amount amount);

Amount total_edge_weight(const Graph& graph);  // Each edge once.
Amount total_vertex_weight(const Graph& graph, int constraint);

// The fields of kerf_result with these names. What the labels decide is summed from the input's own values.
struct Amounts {
  // `graph` and `labels` may be empty if the graph's weights are whole.
  Amounts(const Graph& graph, std::span<const Part> labels, const kerf_result& measured, const Options& options);

  [[nodiscard]] Amount part_weight(Index part, int constraint) const;
  // For what the library worked out from the rounded weights, such as bounds.
  [[nodiscard]] Amount of_edge_weight(Sum weight) const { return weight / Amount{edge_scale}; }
  [[nodiscard]] Amount of_vertex_weight(Amount weight, Index constraint) const {
    return constraint < 0 ? weight : weight / vertex_scales[constraint];
  }

  const kerf_result& result;
  double edge_scale = 1;
  std::vector<double> vertex_scales;
  Amount total_edge_weight = 0;
  Amount cut = 0;
  Amount smallest_part = 0;
  Amount largest_part = 0;
  Amount moved_weight = 0;
  Amount hierarchy_cost = 0;
  std::vector<Amount> hierarchy_cuts;
  std::vector<Amount> matrix_cuts;

 private:
  void sum_cuts(const Graph& graph, std::span<const Part> labels, std::span<const Sum> hierarchy);
  void sum_weights(const Graph& graph, std::span<const Part> labels, const kerf_array& start);

  std::vector<Amount> part_weights_;  // Empty if they are the result's.
};

}  // namespace kerf::cli
