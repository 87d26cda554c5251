// The work that a call may still do.
#pragma once

#include "core/portable.hpp"

namespace kerf {

// Work is counted in visits to a vertex or a row entry. Charges come from sizes and round counts, never from a clock or
// a device's counters, so that a search ends at the same point on every device.
class WorkBudget {
 public:
  void grant(Index work) { left_ += work; }
  void top_up_to(Index work) { left_ = greater(left_, work); }
  void charge(Index work) { left_ -= work; }
  // Hides that much from the pass that is running, for those after it.
  void reserve(Index work) { reserved_ = work; }

  [[nodiscard]] Index left() const { return greater<Index>(left_ - reserved_, 0); }
  [[nodiscard]] bool affords(Index work) const { return work <= left(); }

 private:
  Index left_ = 0;
  Index reserved_ = 0;
};

}  // namespace kerf
