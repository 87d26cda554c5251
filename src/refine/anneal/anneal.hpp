// Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) in Jet's rounds: vertices take losses at random, ever
// smaller, and prices stand in for the bounds. The result may miss them, so a refiner that rebalances should follow.
#pragma once

#include "refine/anneal/prices.hpp"

namespace kerf::KERF_FLAVOUR {

struct PartitionState;

struct Annealing {
  int rounds = 0;
  float work = 0;         // A level whose rounds would read more row entries than this gets fewer.
  float temperature = 0;  // The mean loss at first, as a share of the cut per boundary vertex.
  float negative_gain_factor = 0;
  float price_strength = 1;
  float floor_margin = 0;  // See Prices.
  bool scatters = false;   // Whether prices may also send a vertex to a part that it is not next to.
  // Two for each cell of the weights, or none. With them, a lone partition begins at the prices of the level before.
  Span<Price> prices;
};

void run_refiner(Executor& exec, const PartitionState& states, const Annealing& settings);

}  // namespace kerf::KERF_FLAVOUR
