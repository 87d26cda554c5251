// Turns real values into whole weights.
#pragma once

#include <kerf/files.h>

#include <array>
#include <functional>
#include <span>
#include <string>

#include "io/host_graph.hpp"

namespace kerf::io {

// kerf_weight_scales documents these.
struct WeightScale {
  std::array<double, KERF_WEIGHT_BINS> factors{};
  double typical = 1;
};
WeightScale choose_scale(std::span<const Index, KERF_WEIGHT_BINS> counts, bool of_edges,
                         const std::function<bool(double factor)>& are_whole);

// Both fill `real`, unless the weights are the values themselves. A factor that is `asked` for, and so is not 0, sets
// the unit, so `real` then stays empty too.
Array<Sum> whole_edge_weights(Array<double> values, double asked, const std::string& file, RealWeights& real);
// Of [vertex * constraints + constraint]. Each constraint gets its own scale.
Array<Sum> whole_vertex_weights(Array<double> values, int constraints, RealWeights& real);

}  // namespace kerf::io
