// Anneals a partition by moves between parts that touch, so that weight only ever diffuses to neighbours. Edges between
// parts that are not to touch cost extra: their common face shrinks, and the parts around it grow in between.
#pragma once

#include "refine/anneal/prices.hpp"
#include "refine/neighbours/quotient_graph.hpp"
#include "refine/work_budget.hpp"

namespace kerf::KERF_FLAVOUR {

struct PartitionState;

// Prices steer the parts' weights, which may end a little outside their bounds.
struct Separation {
  WorkBudget* budget = nullptr;
  Span<Price> prices;  // One for each cell of the weights. They outlast a level, so that the next starts near balance.
  int rounds = 16;
  ContactPlanner* planner = nullptr;  // Without one, all parts may touch.
  Part limit = 0;                     // On the neighbours of a part.
  Part margin = 0;                    // Parts meet new neighbours only if they are more than this far below the limit.
  int passes = 1;                     // Later ones plan anew and have half the rounds, until the limit holds.
  bool absorbs_fragments = false;     // Before each pass.
};

void run_refiner(Executor& exec, const PartitionState& states, const Separation& settings);

}  // namespace kerf::KERF_FLAVOUR
