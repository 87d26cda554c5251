// How well a finished partition meets a whole request, in host memory.
#pragma once

#include <tuple>

#include "core/request.hpp"
#include "partition/measures.hpp"

namespace kerf {

// In order of priority. Weights are shares of their constraint's total.
struct RequestScore {
  RequestScore() = default;
  // The cost rises by the share `piece_surcharge` for each piece beyond one a part.
  RequestScore(const Request& request, const Measures& measures, double piece_surcharge = 0);

  Sum empty_parts = 0;
  double worst_over = 0;  // Relative to that part's target.
  double over = 0;
  double under_minimum = 0;
  Sum spare_pieces = 0;  // Beyond one a part, if the parts are to be connected.
  double under_default_floor = 0;
  Sum cost = 0;  // The objective: cut, cut times distance, or volume.
  double migration = 0;
  double surcharge = 0;  // A share of both, for fragments and for the neighbours of the busiest part.

  Sum cut = 0;  // Times distance, on a machine with tiers.
  Sum pieces = 0;
  Part most_neighbours = 0;  // Of any part, if they are to be few.
  double mean_neighbours = 0;
  std::vector<Sum> weights;  // [part * constraints + constraint]
  std::vector<Sum> over_by_constraint;

  [[nodiscard]] bool weights_hold() const { return empty_parts == 0 && over == 0 && under_minimum == 0; }
  [[nodiscard]] bool feasible() const { return weights_hold() && spare_pieces == 0; }
  [[nodiscard]] auto misses() const {
    return std::tie(empty_parts, worst_over, over, under_minimum, spare_pieces, under_default_floor);
  }
  [[nodiscard]] double full_cost() const { return (static_cast<double>(cost) + migration) * (1 + surcharge); }
  [[nodiscard]] bool costs_less_than(const RequestScore& other) const;
  bool operator<(const RequestScore& other) const;
};

// As with a tolerance of up to about 2%, and never with the default one.
bool has_tight_bounds(const Request& request);

// The request with its ceilings, and if asked its floors, widened just enough to admit these weights.
Request admitting(Request request, const std::vector<Sum>& weights, bool lowers_floors);

// A part weighs a multiple of each constraint's unit. Where that alone puts the ceilings or the floors out of reach, as
// with even weights and an odd target, they are widened to such multiples.
Request within_reach(Request request, const std::vector<Sum>& weight_units);

}  // namespace kerf
