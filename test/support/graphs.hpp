// Graphs for the tests of the engine's phases, in the width that the test is compiled for.
#pragma once

#include <cstdint>
#include <vector>

#include "api/reference.hpp"
#include "core/limits.hpp"
#include "graph/graph.hpp"

namespace kerf::KERF_FLAVOUR {

using reference::below;
using reference::grid;
using reference::Numbers;
using reference::Random;
using reference::random_numbers;
using reference::Sample;

using Parts = std::vector<Part>;

inline constexpr Sum kLargestTotal = KERF_WIDE ? kWideLimit : kNarrowLimit;

// Sends a graph of a hundred vertices to several threads, and its tallies to hash tables.
inline constexpr Tuning kLowThresholds{.work_per_thread = 32, .dense_tally_keys = 1, .fused_work = 0};

inline bool one_in(Random& random, std::int64_t cases) { return below(random, cases) == 0; }
inline std::uint32_t random_seed(Random& random) { return static_cast<std::uint32_t>(random()); }

// One thread, with tallies in arrays or in hash tables.
inline Executor serial_executor(Random& random) { return Executor(1, one_in(random, 2) ? Tuning{} : kLowThresholds); }

// A mesh or an irregular graph with up to the most constraints. Some weight is above 0, and totals reach the limit.
Sample random_graph(Random& random, int most_vertices);

// Each clique has one edge, of weight 1, to the next.
Sample ring_of_cliques(int cliques, int size, Sum inner_weight = 1);
Sample star(int leaves);

// Scales the edge weights, and each constraint's vertex weights, to add up to just under kLargestTotal.
Sample at_the_limit(Sample sample);

// The same graph with its rows in another order.
Sample reordered(Sample sample, Random& random);

Parts random_parts(Random& random, std::int64_t vertices, Part parts);
// Most are kNone.
Parts random_fixed(Random& random, std::int64_t vertices, Part parts);

OwnedGraph upload_graph(Device& device, const Sample& sample);
// Takes the rows as they are, faults included.
Sample download_graph(Device& device, const Graph& graph);

// Source, neighbour and weight of each entry, in ascending order.
std::vector<Numbers> sorted_entries(const Sample& sample);
// [vertex * constraints + constraint], also where all are 1.
Numbers weights_of(const Sample& sample);
// [part * constraints + constraint]
Numbers loads_of(const Sample& sample, const Parts& labels, Part parts);
Numbers totals_of(const Sample& sample);
Sum cut_of(const Sample& sample, const Parts& labels);
// As MergeRules takes them.
std::vector<double> weight_scales_of(const Sample& sample);

}  // namespace kerf::KERF_FLAVOUR
