// Hands each piece but a part's main one to a part that it touches. Pieces remain where they are a whole component or
// hold a fixed vertex. If some edges weigh nothing, the plan must list the interior.
#pragma once

#include "graph/graph.hpp"
#include "refine/work_budget.hpp"

namespace kerf::KERF_FLAVOUR {

struct PartitionState;

struct Absorption {
  WorkBudget* budget = nullptr;
  bool keeps_ceilings = false;  // Otherwise a fragment moves whatever it weighs.
  bool keeps_floors = false;
};

void run_refiner(Executor& exec, const PartitionState& states, const Absorption& settings);

}  // namespace kerf::KERF_FLAVOUR
