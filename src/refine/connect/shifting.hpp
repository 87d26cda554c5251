// Brings the parts towards their ceilings, and then their floors, by moves that add no piece. An excess travels along
// paths of neighbouring parts. If some edges weigh nothing, the plan must list the interior.
#pragma once

#include "refine/neighbours/contacts.hpp"
#include "refine/work_budget.hpp"

namespace kerf::KERF_FLAVOUR {

struct PartitionState;

// It ends when the bounds hold, when the miss has stopped falling fast, or when its share of the budget is spent.
struct Shifting {
  WorkBudget* budget = nullptr;
  float share = 1;  // Of what is left of the budget.
  int most_rounds = 300;
  int smoothing_rounds = 0;  // If it had to balance, these then make the moves that gain and keep the bounds.
  Contacts contacts;         // It brings no parts together that these keep apart.
};

void run_refiner(Executor& exec, const PartitionState& states, const Shifting& settings);

}  // namespace kerf::KERF_FLAVOUR
