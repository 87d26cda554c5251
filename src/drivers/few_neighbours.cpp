// The pass that lowers the number of neighbours of the busiest part. METIS's MINCONN has the same aim, and like it this
// gives up the lightest links of busy parts. It does so in V-cycles: on the finest level no single move shrinks a large
// face between two parts, while on a coarse one that face is a few edges.
#include "drivers/search.hpp"
#include "partition/measure.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

// The search ends when the busiest part has at most this many times the mean number of neighbours.
constexpr double kAimOverMean = 1.25;
constexpr int kMostFailedCycles = 2;
constexpr int kSmoothingAfterSeparation = 2;

// Links are broken where that is easy and cheap. The levels after that smooth the boundaries, and the last one has no
// other to correct the links that it adds.
Separation separation_effort(const Graph& level, const Graph& finest, Part parts) {
  constexpr Index kCoarseVerticesPerPart = 100;
  if (level.vertices == finest.vertices) return {.rounds = 14, .margin = 1, .passes = 3};
  if (level.vertices < kCoarseVerticesPerPart * parts) return {.rounds = 12, .passes = 6};
  return {.rounds = 8};
}

ContactStorage present_contacts(Executor& exec, const Graph& graph, Part parts, Span<const Part> labels) {
  Measures measures{.totals = {.sends = graph.entries}};
  measure_links(exec, {graph, parts, labels}, measures);
  return {exec, keep_links(parts, measures.links)};
}

}  // namespace

void Search::lower_neighbours() {
  const int most_cycles = settings_of(terms_.preset).few_neighbours_cycles;
  Index last_work = cycles(kVCycleShare);
  for (int cycle = 0, failures = 0; cycle < most_cycles && failures < kMostFailedCycles; ++cycle) {
    const Part most = best_.score.most_neighbours;
    const auto aim = static_cast<Part>(kAimOverMean * best_.score.mean_neighbours);
    // The parts of a chain have two.
    if (most <= 2 || (most <= aim && cycle > 0) || !budget_.affords(last_work * 3 / 4)) return;
    const Index left = budget_.left();
    // A fragment brings its part neighbours of its own, but on a road network a large one may save much cut.
    const bool whole_parts = terms_.connected || (!instance_.traits.is_skewed && failures == 0);
    ContactPlanner planner(terms_.parts);
    Buffer<Part> labels = diffuse(best_.labels, [&](const Graph& level) {
      Separation separation = separation_effort(level, instance_.graph, terms_.parts);
      separation.planner = &planner;
      separation.limit = most - greater((most - aim) / (1 + failures), 1);
      separation.absorbs_fragments = whole_parts;
      return separation;
    });
    // The bounds are restored without a new link, if that can be done.
    labels = refine(std::move(labels), {Absorption{&budget_, !whole_parts, !whole_parts && terms_.floor_is_required}});
    const ContactStorage contacts = present_contacts(exec_, instance_.graph, terms_.parts, labels);
    const Shifting within_links{&budget_, 0.5F, 300, kSmoothingAfterSeparation, contacts.view};
    offer_balanced(judge(refine(std::move(labels), {within_links, Shifting{&budget_, 0.5F}})));
    if (best_.score.most_neighbours >= most) ++failures;
    last_work = left - budget_.left();
  }
}

// Takes back the moves that have brought together parts which the best partition keeps apart.
Buffer<Part> Search::without_new_links(Buffer<Part> labels) {
  const ContactStorage contacts(exec_, keep_links(terms_.parts, best_.measures.links));
  undo_barred_moves(exec_, instance_.graph, contacts.view, best_.labels, labels);
  // That strands some vertices.
  labels = refine(std::move(labels), {Absorption{&budget_, true, terms_.floor_is_required}});
  undo_barred_moves(exec_, instance_.graph, contacts.view, best_.labels, labels);
  return refine(std::move(labels), {Shifting{.budget = &budget_, .contacts = contacts.view}});
}

}  // namespace kerf::KERF_FLAVOUR
