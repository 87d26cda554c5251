// The weights that each part may have, in exact integers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/request.hpp"

namespace kerf {

inline constexpr Sum kMillion = 1'000'000;

// `shares` and `ceilings` are empty or [part * constraints + constraint].
struct BalanceRules {
  Part parts = 1;
  std::vector<Sum> imbalances;        // Per constraint, in millionths.
  std::optional<Sum> min_weight;      // In millionths of the target.
  std::vector<double> shares;         // Finite and 0 or more, and not all 0 in any constraint.
  double share_precision = 0;         // The relative rounding error of the type that the shares came in.
  std::vector<double> weight_scales;  // Per constraint, for messages; empty if all are 1.
  std::vector<Sum> ceilings;          // kNone where the imbalance decides.
};

// Both are [part * constraints + constraint]. In each constraint the floors add up to at most the total, and the
// targets to at least the total.
struct Balance {
  std::vector<Bounds> bounds;
  std::vector<double> exact_targets;
};

// A weight for a message, in the units that the caller multiplied by `scale`.
std::string weight_text(Sum weight, double scale);

// Throws Failure (kBadArgument) if the ceilings contradict the totals or the shares.
Balance make_balance(const BalanceRules& rules, const std::vector<Sum>& totals);

}  // namespace kerf
