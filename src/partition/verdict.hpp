// Judges a partition by its measures.
#pragma once

#include <kerf/kerf.h>

#include <string>
#include <vector>

#include "core/request.hpp"
#include "partition/measures.hpp"

namespace kerf {

struct Verdict {
  std::vector<kerf_violation> violations;
  std::string message;  // For each rule and constraint that is missed: the worst part, and how many others miss it.
  std::string warning;  // The same for the default floor, whose miss is no violation.
};

// The message divides each constraint's weights by its scale.
Verdict judge(const Request& request, const Measures& measures, const std::vector<double>& weight_scales);

}  // namespace kerf
