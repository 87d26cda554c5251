// Measures a partition from its labels alone, sharing no state with whatever made it.
#pragma once

#include "graph/graph.hpp"
#include "partition/measures.hpp"

namespace kerf::KERF_FLAVOUR {

struct Partitioned {
  Graph graph;
  Part parts = 1;
  Span<const Part> labels;
  Span<const Weight> sizes;  // The rest may be empty.
  Span<const Part> fixed;
  Span<const Part> start;

  [[nodiscard]] KERF_DEVICE Sum size(Vertex v) const { return sizes.empty() ? 1 : sizes[v]; }
};

// Fills `totals`, `vertices`, `weights` and, with fixed vertices, `misplaced`.
Measures measure(Executor& exec, const Partitioned& subject);

// Adds `pieces`.
void measure_pieces(Executor& exec, const Partitioned& subject, Measures& measures);

// Adds `boundaries` and `links`, in memory that grows with the cut.
void measure_links(Executor& exec, const Partitioned& subject, Measures& measures);

// Those that weigh at least `least_weight`, by part and then by start.
std::vector<Overlap> measure_overlaps(Executor& exec, const Partitioned& subject, Sum least_weight);

}  // namespace kerf::KERF_FLAVOUR
