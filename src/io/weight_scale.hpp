// Turns decimal values into whole weights.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "io/rows.hpp"

namespace kerf::io {

struct WeightScale {
  double factor = 1;

  // Only 0 becomes 0, so that no edge that counts gets lost.
  [[nodiscard]] Sum weight(double value) const {
    return value == 0 ? 0 : std::max<Sum>(1, std::llround(value * factor));
  }
};

// See kerf_weight_scale. `largest` is finite.
int choose_exponent(double largest, const std::function<bool(double factor)>& are_whole);
double power_of_ten(int exponent);

// `asked`, unless it is 0. Whole values stay as they are while they fit. Loops play no part; `ends` may be empty.
WeightScale choose_scale(const std::vector<Arcs>& arcs, double asked, const std::string& file, Workers& workers);

// From the values of each constraint, which gets its own scale, to [vertex * constraints + constraint].
Array<Sum> whole_vertex_weights(std::vector<Arcs> by_constraint, const std::string& file, const Workers& workers);

}  // namespace kerf::io
