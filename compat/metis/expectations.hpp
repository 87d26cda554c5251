// What METIS's callers expect and kerf's own rules do not give. For the drop-in and the programs with METIS's flags.
#pragma once

#include <algorithm>
#include <cmath>
#include <kerf/order.hpp>
#include <vector>

namespace kerf::metis {

// METIS adds this much to a ratio of `ubvec` before it checks that the ratio is above 1.
inline bool is_balance_ratio(double ratio) { return ratio + 0.0000499 > 1; }
inline double imbalance_of_ratio(double ratio) { return std::clamp(ratio - 1, 0.0, KERF_MAX_IMBALANCE); }

inline bool misses_connectedness(const Partition& run) {
  const kerf_result& result = *run.result;
  return std::any_of(result.violations, result.violations + result.violation_count,
                     [](const kerf_violation& violation) { return violation.rule == KERF_RULE_CONNECTED; });
}

inline std::int64_t count_components(const Context& context, const kerf_graph& graph) {
  return context.evaluate(graph, view(std::vector<std::int32_t>(graph.vertices)))->pieces;
}

// METIS ranks connected parts above balance, and kerf below. Returns whether `found` had to be replaced.
inline bool put_connectedness_first(const Context& context, const kerf_graph& graph, const Options& options,
                                    Partition& found) {
  if (!misses_connectedness(found) || count_components(context, graph) > 1) return false;
  const COptions converted(options);
  kerf_result* result = nullptr;
  converted.finish(
      kerf_connect_parts(context.get(), &graph, &converted, view(found.labels), output(found.labels), &result));
  found.result = {result, kerf_result_free};
  return true;
}

inline constexpr double kLargestSideImbalance = 0.9;

// -1 is the default of the first two.
struct OrderingFlags {
  std::int64_t seed = -1;
  std::int64_t ufactor = -1;
  std::int64_t pfactor = 0;
  std::int64_t nseps = 1;
  bool compress = true;
};

inline OrderOptions order_options_like_metis(const kerf_graph& graph, const OrderingFlags& flags) {
  constexpr std::int64_t kMostRepeats = 1000;
  OrderOptions options;
  if (flags.seed != -1) options.seed = static_cast<std::uint64_t>(flags.seed);
  if (flags.ufactor != -1)
    options.imbalance = std::min(static_cast<double>(flags.ufactor) / 1000, kLargestSideImbalance);
  if (flags.pfactor > 0 && graph.vertices > 0) {
    const double mean_degree = static_cast<double>(graph.neighbours.length) / static_cast<double>(graph.vertices);
    const double degree = static_cast<double>(flags.pfactor) / 10 * mean_degree;
    options.dense_degree = static_cast<std::int64_t>(std::clamp(degree, 1.0, static_cast<double>(graph.vertices)));
  }
  options.repeats = static_cast<std::int32_t>(std::min(flags.nseps, kMostRepeats));
  options.compress = flags.compress ? 1 : 0;
  return options;
}

}  // namespace kerf::metis
