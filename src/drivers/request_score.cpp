#include "drivers/request_score.hpp"

#include <algorithm>

#include "refine/neighbours/quotient_graph.hpp"

namespace kerf {
namespace {

// The surcharge on the cost for each neighbour of the busiest part.
constexpr double kWorthOfNeighbour = 0.015;
// A part that stands out holds up all others, so there is another for each mean that it has beyond this many.
constexpr double kUsualOverMean = 1.4;
constexpr double kWorthOfExcess = 0.3;

double share(Sum weight, Sum whole) {
  return static_cast<double>(weight) / static_cast<double>(std::max<Sum>(whole, 1));
}

Sum cut_times_distance(const Request& request, const std::vector<Link>& links) {
  Sum doubled = 0;
  for (const Link& link : links) {
    const Sum sender = link.pair / request.parts;
    const Sum receiver = link.pair % request.parts;
    std::size_t level = 0;
    for (Sum unit = request.parts / request.hierarchy[0]; sender / unit == receiver / unit;)
      unit /= request.hierarchy[++level];
    doubled += link.cut * request.distances[level];
  }
  return doubled / 2;
}

}  // namespace

RequestScore::RequestScore(const Request& request, const Measures& measures, double piece_surcharge)
    : migration(request.migration_cost * static_cast<double>(measures.totals.moved_weight)),
      cut(request.hierarchy.empty() ? measures.totals.cut : cut_times_distance(request, measures.links)),
      weights(measures.weights),
      over_by_constraint(request.total_weights.size()) {
  cost = request.objective == Objective::kVolume ? measures.totals.volume : cut;
  const std::size_t constraints = request.total_weights.size();
  std::vector<Sum> under(constraints);
  for (std::size_t part = 0; part < measures.vertices.size(); ++part) {
    bool needs_vertex = false;
    for (std::size_t c = 0; c < constraints; ++c) {
      const Bounds& bounds = request.bounds[part * constraints + c];
      const Sum weight = weights[part * constraints + c];
      needs_vertex |= bounds.target > 0;
      worst_over = std::max(worst_over, share(weight - bounds.ceiling, bounds.target));
      over_by_constraint[c] += std::max<Sum>(weight - bounds.ceiling, 0);
      under[c] += std::max<Sum>(bounds.floor - weight, 0);
    }
    empty_parts += static_cast<Sum>(needs_vertex && measures.vertices[part] == 0);
  }
  for (std::size_t c = 0; c < constraints; ++c) {
    over += share(over_by_constraint[c], request.total_weights[c]);
    (request.floor_is_required ? under_minimum : under_default_floor) += share(under[c], request.total_weights[c]);
  }
  for (const Sum own : measures.pieces) {
    pieces += own;
    spare_pieces += std::max<Sum>(own - 1, 0);
  }
  surcharge = piece_surcharge * static_cast<double>(spare_pieces);
  if (!request.connected) spare_pieces = 0;
  if (!request.few_neighbours) return;
  most_neighbours = std::ranges::max(count_neighbours(request.parts, measures.links));
  mean_neighbours = static_cast<double>(measures.links.size()) / request.parts;
  const double excess = most_neighbours == 0 ? 0 : std::max(most_neighbours / mean_neighbours - kUsualOverMean, 0.0);
  surcharge += kWorthOfNeighbour * most_neighbours + kWorthOfExcess * excess;
}

bool RequestScore::costs_less_than(const RequestScore& other) const {
  if (surcharge != other.surcharge) return full_cost() < other.full_cost();
  return static_cast<double>(cost - other.cost) < other.migration - migration;
}

bool RequestScore::operator<(const RequestScore& other) const {
  return misses() == other.misses() ? costs_less_than(other) : misses() < other.misses();
}

// Rounding may leave a small part no room above its target at any tolerance, so there the floor tells them apart.
bool has_tight_bounds(const Request& request) {
  return std::ranges::any_of(request.bounds, [](const Bounds& bounds) {
    return bounds.target > 0 && (bounds.ceiling - bounds.target < bounds.target / 50 - 1 ||
                                 bounds.ceiling - bounds.floor <= (bounds.target - 1) / 7);
  });
}

Request admitting(Request request, const std::vector<Sum>& weights, bool lowers_floors) {
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (lowers_floors) request.bounds[i].floor = std::min(request.bounds[i].floor, weights[i]);
    request.bounds[i].ceiling = std::max(request.bounds[i].ceiling, weights[i]);
  }
  return request;
}

Request within_reach(Request request, const std::vector<Sum>& weight_units) {
  const std::size_t constraints = weight_units.size();
  for (std::size_t c = 0; c < constraints; ++c) {
    const Sum unit = weight_units[c];
    if (unit <= 1) continue;
    const Sum total = request.total_weights[c];
    Sum most = 0;
    Sum least = 0;
    for (std::size_t i = c; i < request.bounds.size(); i += constraints) {
      most = std::min(most + request.bounds[i].ceiling / unit * unit, total);
      least = std::min(least + divide_up(request.bounds[i].floor, unit) * unit, total + 1);
    }
    for (std::size_t i = c; i < request.bounds.size(); i += constraints) {
      Bounds& bounds = request.bounds[i];
      if (most < total) bounds.ceiling = divide_up(bounds.ceiling, unit) * unit;
      if (least > total) bounds.floor = bounds.floor / unit * unit;
    }
  }
  return request;
}

}  // namespace kerf
