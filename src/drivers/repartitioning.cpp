// The first partition of a search that has a start: the start refined, or a fresh partition renamed to overlap it.
#include <algorithm>

#include "drivers/remap.hpp"
#include "drivers/search.hpp"
#include "drivers/start.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

// With this automatic cost, in units of a fresh cut per weight, moving a tenth of the weight is worth 5% of the cut. A
// poor start's own cut would make every move too dear.
constexpr double kAutomaticMigrationCost = 0.5;
// A start is lost if balance alone moves this share of what a random renaming would.
constexpr double kLostShare = 0.75;
// It is scattered if this share of its vertices lies on a boundary.
constexpr double kScatteredShare = 0.9;
// Refinement seldom takes away this factor of a start's cut beyond what a fresh run reaches.
constexpr double kHopelessCut = 4;

}  // namespace

Candidate Search::fresh_rival(Preset preset) {
  Request fresh = terms_;
  fresh.preset = preset;
  fresh.migration_cost = 0;
  engine_.aim(instance_.graph, {.fixed = instance_.inputs.fixed}, fresh);
  Buffer<Part> labels = engine_.solve().labels;
  if (has_interchangeable_parts(instance_.graph, instance_.inputs, terms_))
    remap_to_start(exec_, instance_.graph, instance_.inputs.start, terms_, labels);
  return judge(std::move(labels));
}

void Search::begin_from_start() {
  const Graph& graph = instance_.graph;
  const VertexInputs& inputs = instance_.inputs;
  const bool is_automatic = terms_.migration_cost < 0;
  terms_.migration_cost = std::max(terms_.migration_cost, 0.0);
  start_ = judge(complete_start(exec_, graph, inputs.start, inputs.fixed, terms_.parts, next_seed()));
  const RequestScore& start = start_->score;
  const auto total_weight = static_cast<double>(std::max<Sum>(terms_.total_weights[0], 1));
  const bool is_lost = static_cast<double>(start.over_by_constraint[0]) >=
                       kLostShare * total_weight * (1 - 1.0 / static_cast<double>(terms_.parts));
  const bool is_scattered = static_cast<double>(start_->measures.totals.boundary_vertices) >=
                            kScatteredShare * static_cast<double>(graph.all_vertices());
  const double cost_of_moving_all = terms_.migration_cost * total_weight;

  // Refinement cannot get far from a poor start, so a fresh run competes wherever it could win. It is a quick one
  // unless it is likely to.
  Request terms = terms_;
  bool refines = !is_lost;
  if (is_lost || is_automatic || (cost_of_moving_all > 0 && cost_of_moving_all < static_cast<double>(start.cost))) {
    const bool is_quick = !is_lost && !is_scattered && terms_.preset != Preset::kFast;
    best_ = fresh_rival(is_quick ? Preset::kFast : terms_.preset);
    if (is_automatic)
      terms.migration_cost =
          kAutomaticMigrationCost * static_cast<double>(std::max<Sum>(best_.score.cost, 1)) / total_weight;
    set_terms(terms);
    refines &= static_cast<double>(start.cost) < kHopelessCut * best_.score.full_cost() ||
               (start.weights_hold() && !best_.score.weights_hold());
    // Under tight bounds even the quick run is dear, and the passes that follow decide the cut.
    if (!refines && is_quick && !has_tight_bounds(terms_)) offer(fresh_rival(terms_.preset));
  }
  set_terms(terms);
  if (!refines) return;
  Candidate refined = judge(engine_.improve(start_->labels).labels);
  if (best_.labels.empty()) {
    best_ = std::move(refined);
  } else {
    offer(std::move(refined));
  }
}

// The engine knows neither pieces nor volume, and a pass may trade cost for what the start does not lack.
void Search::defend_start() {
  if (!start_) return;
  start_->score = {terms_, start_->measures};
  const bool is_feasible = RequestScore(request_, start_->measures).feasible();
  const bool is_as_even = start_->score.under_default_floor <= best_.score.under_default_floor;
  if (is_feasible && (!best_.score.feasible() || (is_as_even && start_->score.costs_less_than(best_.score)))) {
    best_ = std::move(*start_);
  } else {
    offer(std::move(*start_));
  }
}

}  // namespace kerf::KERF_FLAVOUR
