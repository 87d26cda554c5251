// Partitioning by coordinates alone, on the host.
#pragma once

#include <span>
#include <vector>

#include "exec/ranks.hpp"

namespace kerf {

inline constexpr int kMostDimensions = 3;

// Collective. Cuts a Hilbert curve through the points, which are finite, into one run per rank. The runs differ by at
// most one point.
std::vector<Part> cut_hilbert_curve(Ranks& ranks, std::span<const double> xyz, int dimensions);

}  // namespace kerf
