// Anneals a partition with exact gains in communication volume, and within the bounds.
#pragma once

#include "refine/volume/proxy.hpp"

namespace kerf::KERF_FLAVOUR {

struct PartitionState;

// The state's graph is that of the proxy.
struct VolumeAnnealing {
  const VolumeProxy* proxy = nullptr;
  Span<const Weight> sizes;
  int sweeps = 0;
  bool has_hubs = false;
};

void run_refiner(Executor& exec, const PartitionState& states, const VolumeAnnealing& settings);

}  // namespace kerf::KERF_FLAVOUR
