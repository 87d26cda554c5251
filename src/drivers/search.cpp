#include "drivers/search.hpp"

#include <algorithm>
#include <array>

#include "coarsen/distributed/level.hpp"
#include "drivers/search_memory.hpp"
#include "graph/distributed/shard.hpp"
#include "graph/subgraph.hpp"
#include "partition/measure.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

// What a whole call may cost, in plain runs.
constexpr double kMostPlainRuns = 3.8;
constexpr double kMostPlainRunsWhenUnasked = 3.25;  // If only tight bounds make passes due.
constexpr double kMostPlainRunsFromStart = 2.25;    // With a given cost of migration, which saves the run that sets it.
// Small graphs have few ways to meet their constraints, so a missed one may take this much: about 20 ms.
constexpr Index kLeastBudget = 7'000'000;

// The engine counts the cost of migration in units of its graph's cut.
Request for_engine(Request request, const VolumeProxy* proxy) {
  if (proxy != nullptr) request.migration_cost *= proxy->cut_per_volume;
  return request;
}

}  // namespace

std::span<const Search::Pass> Search::passes() {
  static constexpr std::array kPasses{
      Pass{"pack", &Search::needs_packing, &Search::meet_weights, 4},
      Pass{"repair fragments", &Search::has_fragments, &Search::repair_fragments, 3},
      Pass{"few neighbours", &Search::has_busy_part, &Search::lower_neighbours, 4},
      Pass{"refine volume", &Search::wants_volume, &Search::lower_volume, 1},
  };
  return kPasses;
}

Search::Search(Executor& exec, const Instance& instance, const Request& request, WorkBudget& budget)
    : exec_(exec),
      instance_(instance),
      request_(request),
      terms_(within_reach(request, instance.traits.weight_units)),
      engine_(exec, instance.graph, instance.inputs, for_engine(terms_, instance.proxy), instance.traits),
      budget_(budget),
      seed_(derive(high_half(request.seed), ~low_half(request.seed))) {}

Statistics Search::run(Span<Part> labels, bool funds_itself) {
  if (instance_.inputs.start.empty()) {
    Population solved = engine_.solve();
    const Violation missed = download_one(exec_, solved.scores.span()).violation;
    if (!missed.any() && !terms_.connected && !terms_.few_neighbours && !wants_volume() && !prefers_whole_parts()) {
      copy(exec_, labels, solved.labels);
      return engine_.statistics();
    }
    best_ = judge(std::move(solved.labels));
  } else {
    begin_from_start();
  }
  cycle_work_ = engine_.settings().cycle_work(best_.measures.totals.boundary_vertices);
  funds_itself ? fund() : charge_engine();

  Statistics statistics = engine_.statistics();
  if (std::ranges::any_of(passes(), [&](const Pass& pass) { return (this->*pass.is_due)(); })) {
    instance_.graph.is_distributed() ? run_passes_on_copy() : run_passes();
  }
  defend_start();
  copy(exec_, labels, best_.labels);
  auto levels = std::move(statistics.levels);
  statistics = engine_.statistics();
  statistics.levels = std::move(levels);
  if (!statistics.levels.empty()) statistics.levels[0].cut = best_.score.cut;
  return statistics;
}

void Search::fund() {
  const bool is_asked = terms_.connected || terms_.few_neighbours || wants_volume() || !best_.score.weights_hold();
  const double runs = is_asked                                 ? kMostPlainRuns
                      : start_ && request_.migration_cost >= 0 ? kMostPlainRunsFromStart
                                                               : kMostPlainRunsWhenUnasked;
  // Fragments lengthen the boundary beyond a plain run's.
  const Graph& graph = instance_.graph;
  const Index boundary = best_.measures.totals.boundary_vertices;
  const Index of_fragments =
      std::max<Index>(best_.score.pieces - terms_.parts, 0) * (graph.all_work() / graph.all_vertices());
  const Index plain_cycle = engine_.settings().cycle_work(std::max(boundary - of_fragments, boundary / 8));
  budget_.grant(static_cast<Index>(runs * engine_.settings().plain_cycles() * static_cast<double>(plain_cycle)));
  charge_engine();
  // However dear the first partition was, a missed bound or constraint gets a try.
  if (!best_.score.feasible() || misses_weights()) budget_.top_up_to(std::max(plain_cycle * 5 / 4, kLeastBudget));
}

void Search::set_terms(Request terms) {
  terms_ = std::move(terms);
  Request seeded = for_engine(terms_, instance_.proxy);
  seeded.seed = next_seed();
  engine_.aim(instance_.graph, instance_.inputs, std::move(seeded));
  if (!best_.labels.empty()) best_.score = {terms_, best_.measures, piece_surcharge_};
}

void Search::run_passes() {
  set_terms(terms_);
  const auto claim_of = [&](const Pass& pass) { return (this->*pass.is_due)() ? pass.claim : 0; };
  for (std::span<const Pass> rest = passes(); !rest.empty(); rest = rest.subspan(1)) {
    const Pass& pass = rest.front();
    if (claim_of(pass) == 0) continue;
    Index later = 0;
    for (const Pass& next : rest.subspan(1)) later += claim_of(next);
    budget_.reserve(budget_.left() * later / (later + pass.claim));
    const ProfileRange range(exec_, pass.name);
    (this->*pass.run)();
    budget_.reserve(0);
  }
}

// The passes need a whole graph, so each rank runs them on a copy. One that is too large is first coarsened within the
// parts, and the loose bounds of coarse levels would undo a tight packing, so only the finest level is refined again.
void Search::run_passes_on_copy() {
  const Instance own = instance_;
  const Index enough =
      own.graph.all_work() <= most_copied_work
          ? own.graph.all_vertices()
          : std::max(std::clamp<Index>(Index{256} * terms_.parts, 1 << 14, 1 << 20), Index{32} * terms_.parts);
  Hierarchy hierarchy =
      engine_.coarsen({.region = best_.labels, .home = own.inputs.start, .fixed = own.inputs.fixed}, enough);
  Level whole = gather_level(exec_, hierarchy.coarsest(), hierarchy.tags());
  const bool is_exact = hierarchy.depth() == 0;
  Candidate before{std::move(best_.labels), best_.measures, best_.score};
  instance_.graph = whole.graph.view;
  instance_.inputs = {.fixed = whole.tags.view.fixed, .start = whole.tags.view.home};
  best_.labels = clone(exec_, whole.tags.view.region);
  if (!is_exact) cycle_work_ = cycle_work_ / own.graph.all_work() * instance_.graph.all_work();
  run_passes();

  instance_ = own;
  engine_.aim(own.graph, own.inputs, for_engine(terms_, own.proxy));
  const auto only_project = [](const Graph& /*level*/, RefinementPlan& plan) { plan.refiners.clear(); };
  Population found = engine_.uncoarsen(hierarchy, {1, std::move(best_.labels)}, std::move(whole.image), only_project);
  best_.labels = std::move(found.labels);
  if (is_exact) return;
  Candidate refined = judge(refine_cut(std::move(best_.labels)));
  best_ = {std::move(before.labels), before.measures, {terms_, before.measures}};
  if (refined.score.misses() <= best_.score.misses()) best_ = std::move(refined);
}

Candidate Search::judge(Buffer<Part> labels) {
  report_progress(request_, "refine", 0);
  const Graph& graph = instance_.graph;
  const Partitioned subject{graph, terms_.parts, labels, instance_.inputs.sizes, {}, instance_.inputs.start};
  Measures measures = measure(exec_, subject);
  if (terms_.connected || prefers_whole_parts()) measure_pieces(exec_, subject, measures);
  if (!terms_.hierarchy.empty() || terms_.few_neighbours) measure_links(exec_, subject, measures);
  budget_.charge(graph.all_work() * (1 + 2 * Index{!measures.pieces.empty()} + Index{!measures.links.empty()}));
  RequestScore score(terms_, measures, piece_surcharge_);
  return {std::move(labels), std::move(measures), std::move(score)};
}

bool Search::offer(Candidate rival) {
  if (!(rival.score < best_.score)) return false;
  best_ = std::move(rival);
  return true;
}

Buffer<Part> Search::refine(Buffer<Part> labels, std::vector<Refiner> refiners) {
  budget_.charge(2 * instance_.graph.all_work());
  return engine_.refine({1, std::move(labels)}, {std::move(refiners), 0, instance_.traits.has_weightless_edges}).labels;
}

Buffer<Part> Search::charged(Population made) {
  charge_engine();
  return std::move(made.labels);
}

void Search::with_fixed(Span<const Part> fixed, const std::function<void()>& body) {
  const Span<const Part> given = std::exchange(instance_.inputs.fixed, fixed);
  set_terms(terms_);
  body();
  instance_.inputs.fixed = given;
  set_terms(terms_);
}

Buffer<Part> Search::diffuse(Span<const Part> labels, const std::function<Separation(const Graph&)>& separation_on) {
  // With fewer than half as many, a single move is too large a step for prices to steer.
  constexpr Index kVerticesPerPart = 24;
  constexpr Index kWorkOfLevels = 16;  // To make them and project onto them, as a multiple of the graph's.
  const auto prices = zeros<Price>(exec_, PartWeights::cells(instance_.graph, engine_.goal()));
  budget_.charge(kWorkOfLevels * instance_.graph.all_work());
  const auto plans = [&](const Graph& level, RefinementPlan& plan) {
    Separation separation = separation_on(level);
    separation.budget = &budget_;
    separation.prices = prices;
    plan = {.refiners = {separation}, .lists_interior = instance_.traits.has_weightless_edges};
  };
  const Goal goal = engine_.goal();
  Hierarchy hierarchy = engine_.coarsen({labels, {}, goal.home, goal.fixed}, kVerticesPerPart * terms_.parts);
  return engine_.uncoarsen(hierarchy, {1, clone(exec_, hierarchy.tags().region)}, {}, plans).labels;
}

void Search::lower_volume() {
  constexpr Index kFewestSweeps = 4;
  const Graph& graph = instance_.graph;
  // A sweep reads the rows of the boundary, and a count of pins for each entry and part.
  const MeasuredTotals& totals = best_.measures.totals;
  const Index sweep_work = 1 + 2 * (totals.boundary_vertices + totals.sends) * (1 + graph.entries / graph.vertices);
  const Index sweeps =
      std::clamp<Index>(budget_.left() / sweep_work, kFewestSweeps, settings_of(terms_.preset).volume_sweeps);
  budget_.charge(sweeps * sweep_work);
  Buffer<Part> labels = refine(
      labels_of(best_),
      {VolumeAnnealing{instance_.proxy, instance_.inputs.sizes, static_cast<int>(sweeps), instance_.traits.is_skewed}});
  if (terms_.few_neighbours) labels = without_new_links(std::move(labels));
  if (terms_.connected) return offer_joined(std::move(labels), 1);
  offer_balanced(judge(std::move(labels)));
}

}  // namespace kerf::KERF_FLAVOUR
