// Jet refinement: rounds of moves, each followed by rebalancing, until the cut stops falling. After Gilbert, Madduri,
// Boman and Rajamanickam, "Jet: multilevel graph partitioning on graphics processing units" (arXiv 2304.13194).
#pragma once

#include "graph/graph.hpp"

namespace kerf::KERF_FLAVOUR {

struct PartitionState;

struct Jet {
  float negative_gain_factor = 0.25F;  // The paper's c.
  int patience = 4;                    // Rounds without a gain of `worthwhile` that end it. With 0 it only rebalances.
  float worthwhile = 0.001F;
  int most_rounds = 200;
  int balancing_tries = 24;  // Rebalancing rounds that may fail before a violation is accepted.
  // Rebalancing to the end takes many rounds on a skewed graph. So it may follow only every `period`-th round, and
  // the others get at most `interim_rounds` of it.
  int period = 1;
  int interim_rounds = 2;
  // Rebalancing begins with up to this many rounds that make no fragments: an excess goes only to neighbouring parts.
  int diffusion_rounds = 0;
  // Rebalancing accepts any violation once it has scanned this many boundary entries for each vertex of the level. A
  // vertex on the boundary counts five times.
  float balancing_work = 1e9F;
};

void run_refiner(Executor& exec, const PartitionState& states, const Jet& settings);

}  // namespace kerf::KERF_FLAVOUR
