#include "common/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "common/library.hpp"

namespace kerf::cli {
namespace {

std::string spread_text(std::span<const std::int64_t> values) {
  const auto [least, most] = std::ranges::minmax(values);
  if (least == most) return grouped(most) + " per part";
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  return fmt::format("{} to {} per part, mean {:.1f}", grouped(least), grouped(most), mean);
}

std::string imbalance_text(const kerf_result& result) {
  std::string text = percent(result.imbalance);
  if (result.graph->constraints == 1) return text;
  for (std::int64_t c = 0; c < result.graph->constraints; ++c) {
    text += (c == 0 ? " (by constraint: " : ", ") + percent(result.imbalances[c]);
  }
  return text + ")";
}

void add_detail_facts(const kerf_result& result, Facts& facts) {
  const auto total_and_spread = [&](std::int64_t total, const std::int64_t* values) {
    return fmt::format("{} ({})", grouped(total), spread_text(by_part(result, values)));
  };
  facts.emplace_back("Volume", total_and_spread(result.volume, result.part_sends));
  facts.emplace_back("Boundary vertices", total_and_spread(result.boundary_vertices, result.part_boundaries));
  facts.emplace_back("Halo vertices", total_and_spread(result.halo_vertices, result.part_halos));
  facts.emplace_back("Neighbouring parts", spread_text(by_part(result, result.part_neighbours)));
}

void add_hierarchy_facts(const Amounts& amounts, Facts& facts) {
  const kerf_result& result = amounts.result;
  facts.emplace_back("Hierarchy cost", amount_text(amounts.hierarchy_cost));
  for (std::int64_t level = 0; level < result.hierarchy_levels; ++level) {
    facts.emplace_back(
        fmt::format("Across level {}", level),
        fmt::format("cut {}, volume {}, at distance {}", amount_text(amounts.hierarchy_cuts[level]),
                    grouped(result.hierarchy_volumes[level]), grouped(result.hierarchy_distances[level])));
  }
}

}  // namespace

std::string graph_size(std::int64_t vertices, std::int64_t edges) {
  return counted(vertices, "vertex", "vertices") + ", " + counted(edges, "edge", "edges");
}

Facts quality_facts(const Amounts& amounts) {
  const kerf_result& result = amounts.result;
  const auto share = static_cast<double>(amounts.cut > 0 ? amounts.cut / amounts.total_edge_weight : 0);
  const std::string lightest =
      amounts.smallest_part < amounts.largest_part ? amount_text(amounts.smallest_part) + " to " : "";
  const std::string empty = result.empty_parts > 0 ? fmt::format(" ({} empty)", grouped(result.empty_parts)) : "";
  Facts facts = {
      {"Graph", graph_size(result.graph->vertices, result.graph->edges)},
      {"Parts", grouped(result.parts) + empty},
      {"Cut", fmt::format("{} ({} of the edge weight)", amount_text(amounts.cut), percent(share))},
      {"Imbalance", imbalance_text(result)},
      {"Part weights", lightest + amount_text(amounts.largest_part)},
  };
  if (has_details(result)) {
    add_detail_facts(result, facts);
  } else {
    facts.emplace_back("Volume", grouped(result.volume));
  }
  if (result.part_pieces != nullptr) {
    facts.emplace_back(
        "Pieces", fmt::format("{} ({})", grouped(result.pieces), spread_text(by_part(result, result.part_pieces))));
  }
  if (result.moved_vertices >= 0) {
    facts.emplace_back("Moved", fmt::format("{} of weight {}", counted(result.moved_vertices, "vertex", "vertices"),
                                            amount_text(amounts.moved_weight)));
  }
  if (result.hierarchy_levels > 0) add_hierarchy_facts(amounts, facts);
  return facts;
}

std::string device_text(const char* device, std::int64_t threads) {
  return device + (threads > 0 ? ", " + counted(threads, "thread", "threads") : "");
}

Facts run_facts(const kerf_result& result) {
  return {{"Device", device_text(result)},
          {"Time", fmt::format("{} (coarsen {}, initial {}, refine {})", duration(result.total->seconds),
                               duration(result.coarsen->seconds), duration(result.initial->seconds),
                               duration(result.refine->seconds))},
          {"Peak memory", byte_size(static_cast<double>(result.peak_bytes))}};
}

}  // namespace kerf::cli
