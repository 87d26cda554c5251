#include "drivers/mapping.hpp"

#include <algorithm>

#include "drivers/kway.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

// The share of the imbalance that the units may use up. The rest is for the parts inside them.
constexpr double kUnitsSlack = 0.5;

Sum scaled(Sum weight, double factor) { return static_cast<Sum>(static_cast<double>(weight) * factor); }

// Of the parts from `first` to `end`, for one constraint. Floors and ceilings stop at the total weight.
Bounds summed_bounds(const Request& request, Part first, Part end, std::size_t constraint) {
  const Sum total = request.total_weights[constraint];
  Bounds sum;
  for (Part part = first; part < end; ++part) {
    const Bounds& own = request.bounds[part * request.total_weights.size() + constraint];
    sum.floor = std::min(sum.floor + std::min(own.floor, total), total);
    sum.target += own.target;
    sum.ceiling = std::min(sum.ceiling + std::min(own.ceiling, total), total);
  }
  return sum;
}

// The target of `bounds`, if `weight` is to be spread over targets that sum to `targets`.
Sum target_within(Sum weight, const Bounds& bounds, Sum targets) {
  if (bounds.target == 0) return 0;
  const Sum share = scaled(weight, static_cast<double>(bounds.target) / static_cast<double>(targets)) + 1;
  return std::min({share, bounds.ceiling, weight});
}

Request request_for_units(const Request& whole, Part units) {
  Request request{.parts = units, .total_weights = whole.total_weights, .seed = whole.seed, .progress = whole.progress};
  const Part size = whole.parts / units;
  std::vector<Sum> all_targets;
  for (std::size_t c = 0; c < whole.total_weights.size(); ++c) {
    all_targets.push_back(summed_bounds(whole, 0, whole.parts, c).target);
  }
  for (Part unit = 0; unit < units; ++unit) {
    for (std::size_t c = 0; c < whole.total_weights.size(); ++c) {
      const Bounds sum = summed_bounds(whole, unit * size, (unit + 1) * size, c);
      const Sum target = target_within(whole.total_weights[c], sum, all_targets[c]);
      request.bounds.push_back({target - scaled(std::max<Sum>(target - sum.floor, 0), kUnitsSlack), target,
                                target + scaled(sum.ceiling - target, kUnitsSlack)});
    }
  }
  return request;
}

}  // namespace

Units split_among_units(Executor& exec, const Graph& graph, const Request& request, const GraphTraits& traits) {
  const auto branching = std::ranges::find_if(request.hierarchy, [](Part branches) { return branches > 1; });
  if (branching == request.hierarchy.end()) return {};
  const Part size = request.parts / *branching;
  if (size == 1 || request.parts >= graph.all_vertices()) return {};

  const Request across = request_for_units(request, *branching);
  Buffer<Part> units = KwayDriver(exec, graph, {}, across, traits).from_scratch().labels;
  const Span<Part> labels = units;
  exec.for_each("name units", graph.vertices + graph.others.ghosts, [=] KERF_DEVICE(Vertex v) { labels[v] *= size; });
  return {size, std::move(units)};
}

}  // namespace kerf::KERF_FLAVOUR
