#include "common/amounts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/library.hpp"
#include "common/text.hpp"

namespace kerf::cli {
namespace {

Amount total_of(const Integers& whole, std::span<const double> values, Index first, Index step) {
  Amount total = 0;
  for (Index i = first; i < whole.size(); i += step)
    total += values.empty() ? static_cast<Amount>(whole[i]) : values[i];
  return total;
}

// The highest level of the machine at which two different parts lie apart.
std::size_t level_between(Index a, Index b, Index parts, std::span<const Sum> hierarchy) {
  std::size_t level = 0;
  for (Index below = parts / hierarchy[0]; a / below == b / below;) below /= hierarchy[++level];
  return level;
}

}  // namespace

bool is_whole(Amount amount) { return amount == std::floor(amount) && amount < 0x1p63L; }

std::string amount_text(Amount amount) {
  return is_whole(amount) ? grouped(static_cast<std::int64_t>(amount))
                          : fmt::format("{:.9g}", static_cast<double>(amount));
}

Amount total_edge_weight(const Graph& graph) {
  return graph.edge_weights.empty() ? graph.edges() : total_of(graph.edge_weights, graph.edge_values(), 0, 1) / 2;
}

Amount total_vertex_weight(const Graph& graph, int constraint) {
  if (graph.vertex_weights.empty()) return graph.vertices;
  return total_of(graph.vertex_weights, graph.vertex_values(), constraint, graph.constraints);
}

Amounts::Amounts(const Graph& graph, std::span<const Part> labels, const kerf_result& measured, const Options& options)
    : result(measured),
      edge_scale(graph.edge_scale()),
      vertex_scales(graph.vertex_scales()),
      total_edge_weight(result.graph->total_edge_weight),
      cut(result.cut),
      smallest_part(result.smallest_part),
      largest_part(result.largest_part),
      moved_weight(result.moved_weight),
      hierarchy_cost(result.hierarchy_cost),
      hierarchy_cuts(result.hierarchy_cuts, result.hierarchy_cuts + greater<Index>(result.hierarchy_levels, 0)),
      matrix_cuts(result.matrix_cuts,
                  result.matrix_cuts + (has_details(result) ? result.matrix_offsets[result.parts] : 0)) {
  vertex_scales.resize(result.graph->constraints, 1);
  if (!graph.edge_values().empty()) sum_cuts(graph, labels, options.hierarchy);
  if (!graph.vertex_values().empty()) sum_weights(graph, labels, options.start);
}

Amount Amounts::part_weight(Index part, int constraint) const {
  const Index at = part * result.graph->constraints + constraint;
  return part_weights_.empty() ? result.part_weights[at] : part_weights_[at];
}

void Amounts::sum_cuts(const Graph& graph, std::span<const Part> labels, std::span<const Sum> hierarchy) {
  total_edge_weight = cli::total_edge_weight(graph);
  cut = 0;
  std::ranges::fill(hierarchy_cuts, 0);
  std::ranges::fill(matrix_cuts, 0);
  for (Vertex v = 0; v < graph.vertices; ++v) {
    for (Index e = graph.offsets[v]; e < graph.offsets[v + 1]; ++e) {
      const Part own = labels[v];
      const Part other = labels[graph.neighbours[e]];
      if (own == other) continue;
      const double value = graph.edge_values()[e];
      if (!matrix_cuts.empty()) {
        const Sum* const receivers = result.matrix_parts;
        matrix_cuts[std::lower_bound(receivers + result.matrix_offsets[own], receivers + result.matrix_offsets[own + 1],
                                     other) -
                    receivers] += value;
      }
      if (own > other) continue;
      cut += value;
      if (!hierarchy.empty()) hierarchy_cuts[level_between(own, other, result.parts, hierarchy)] += value;
    }
  }
  hierarchy_cost =
      std::inner_product(hierarchy_cuts.begin(), hierarchy_cuts.end(), result.hierarchy_distances, Amount{0});
}

void Amounts::sum_weights(const Graph& graph, std::span<const Part> labels, const kerf_array& start) {
  const Index constraints = graph.constraints;
  const Integers homes{start};
  part_weights_.resize(result.parts * constraints);
  moved_weight = 0;
  for (Vertex v = 0; v < graph.vertices; ++v) {
    const std::span<const double> values = graph.vertex_values().subspan(v * constraints, constraints);
    for (Index c = 0; c < constraints; ++c) part_weights_[labels[v] * constraints + c] += values[c];
    if (!homes.empty() && homes[v] != kNone && homes[v] != labels[v]) moved_weight += values[0];
  }
  smallest_part = largest_part = part_weight(0, 0);
  for (Index part = 1; part < result.parts; ++part) {
    smallest_part = std::min(smallest_part, part_weight(part, 0));
    largest_part = std::max(largest_part, part_weight(part, 0));
  }
}

}  // namespace kerf::cli
