// Which parts touch: tight bounds scatter no fragments, and few_neighbours relieves the busiest part.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cstddef>
#include <set>

#include "api/reference.hpp"

namespace kerf::reference {
namespace {

// The nodes of a cube whose cells are cut into six tetrahedra each.
Sample tetrahedra(std::int64_t side) {
  Sample sample{side * side * side};
  for (std::int64_t v = 0; v < sample.vertices; ++v) {
    for (std::int64_t step = 1; step < 8; ++step) {
      const std::int64_t x = v % side + step % 2;
      const std::int64_t y = v / side % side + step / 2 % 2;
      const std::int64_t z = v / side / side + step / 4;
      if (std::max({x, y, z}) < side) sample.join(v, x + side * (y + side * z));
    }
  }
  return sample;
}

struct Outcome {
  Outcome(const Sample& sample, const Options& options)
      : found(cpu_context().partition(Arrays(sample).graph, options)) {
    const Numbers labels(found.labels.begin(), found.labels.end());
    const Numbers roots = pieces_of(sample, labels);
    pieces = std::ssize(std::set(roots.begin(), roots.end()));
    std::vector<std::set<std::int64_t>> neighbours(options.parts);
    for (const Entry& entry : sample.entries) {
      if (labels[entry.source] != labels[entry.neighbour])
        neighbours[labels[entry.source]].insert(labels[entry.neighbour]);
    }
    for (const auto& own : neighbours) most_neighbours = std::max(most_neighbours, std::ssize(own));
  }

  Partition found;
  std::int64_t pieces = 0;
  std::int64_t most_neighbours = 0;
};

// Nothing promises whole parts, so one run in the four may have a fragment or two.
void expect_whole_parts(const Sample& sample, Options options) {
  std::int64_t fragments = 0;
  for (options.seed = 1; options.seed <= 4; ++options.seed) {
    const Outcome outcome(sample, options);
    EXPECT_TRUE(outcome.found.result->feasible) << outcome.found.result->message;
    fragments += outcome.pieces - options.parts;
  }
  EXPECT_LE(fragments, 2) << options.parts << " parts at " << options.imbalance;
}

TEST(TightBalance, LeavesPartsWhole) {
  for (const double imbalance : {0.0, 0.01}) {
    expect_whole_parts(grid(60, 60), {.parts = 36, .imbalance = imbalance});
    expect_whole_parts(grid(150, 31), {.parts = 23, .preset = KERF_PRESET_FAST, .imbalance = imbalance});
    expect_whole_parts(tetrahedra(16), {.parts = 32, .imbalance = imbalance});
  }
}

TEST(TightBalance, LeavesPartsWholeWithTargetsAndWeights) {
  Random random(1);
  Sample sample = grid(80, 80);
  expect_whole_parts(sample, {.parts = 12, .imbalance = 0, .targets = {1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 3, 4}});
  sample.weights = random_numbers(random, sample.vertices, 1, 6);
  expect_whole_parts(sample, {.parts = 32, .imbalance = 0.005});
  sample.constraints = 2;
  sample.weights = random_numbers(random, 2 * sample.vertices, 1, 6);
  expect_whole_parts(sample, {.parts = 16, .imbalance = 0.015});
}

TEST(TightBalance, CostsLittleCut) {
  const Sample sample = tetrahedra(16);
  const Outcome loose(sample, {.parts = 32});
  const Outcome tight(sample, {.parts = 32, .imbalance = 0});
  EXPECT_LE(tight.found.result->cut, loose.found.result->cut * 106 / 100);
}

// Over three seeds, at least two neighbours fewer for at most 5% of the objective.
void expect_fewer_neighbours(const Sample& sample, Options options) {
  std::int64_t saved = 0;
  double cost = 0;
  for (options.seed = 1; options.seed <= 3; ++options.seed) {
    options.few_neighbours = false;
    const Outcome plain(sample, options);
    options.few_neighbours = true;
    const Outcome few(sample, options);
    EXPECT_TRUE(few.found.result->feasible) << few.found.result->message;
    saved += plain.most_neighbours - few.most_neighbours;
    const auto objective = options.objective == KERF_OBJECTIVE_CUT ? &kerf_result::cut : &kerf_result::volume;
    cost += static_cast<double>(*few.found.result.*objective) / static_cast<double>(*plain.found.result.*objective);
  }
  EXPECT_GE(saved, 3 * 2);
  EXPECT_LE(cost, 3 * 1.05);
}

TEST(FewNeighbours, RelieveTheBusiestPart) { expect_fewer_neighbours(tetrahedra(18), {.parts = 48}); }

TEST(FewNeighbours, OutlastTheRefinementOfVolume) {
  expect_fewer_neighbours(tetrahedra(18), {.parts = 48, .objective = KERF_OBJECTIVE_VOLUME});
}

TEST(FewNeighbours, CombineWithConstraints) {
  const Sample sample = tetrahedra(18);
  Numbers fixed(sample.vertices, -1);
  fixed.front() = 5;
  fixed.back() = 9;
  expect_fewer_neighbours(sample, {.parts = 48, .imbalance = 0.01, .connected = true, .fixed = view(fixed)});
}

TEST(FewNeighbours, GiveTheSameLabelsOnAnyThreadsInAnyWidthAndOrder) {
  Sample sample = tetrahedra(24);
  const Options options{.parts = 40, .preset = KERF_PRESET_FAST, .imbalance = 0, .few_neighbours = true};
  const Partition first = cpu_context().partition(Arrays(sample).graph, options);
  std::shuffle(sample.entries.begin(), sample.entries.end(), Random(1));
  EXPECT_EQ(cpu_context(2, true).partition(Arrays(sample).graph, options).labels, first.labels);
}

// With under 50 vertices, a part has room for one more.
TEST(SmallParts, SeldomHaveFragmentsAtTheDefaultTolerance) {
  const Sample sample = tetrahedra(22);
  std::int64_t fragments = 0;
  for (const std::uint64_t seed : {1, 2, 3}) fragments += Outcome(sample, {.parts = 240, .seed = seed}).pieces - 240;
  EXPECT_LE(fragments, 15);
}

TEST(Repartitioning, KeepsPartsWholeAtAnyCostOfMigration) {
  constexpr std::int64_t kSide = 26;
  constexpr std::int64_t kParts = 24;
  Sample sample = tetrahedra(kSide);
  const Partition old = Outcome(sample, {.parts = kParts}).found;
  for (std::int64_t v = 0; v < sample.vertices; ++v) {
    const bool in_corner = std::max({v % kSide, v / kSide % kSide, v / kSide / kSide}) < kSide / 3;
    sample.weights.push_back(in_corner ? 4 : 1);
  }
  const Outcome fresh(sample, {.parts = kParts});
  for (const double cost : {KERF_AUTOMATIC_MIGRATION_COST, 100.0}) {
    const Outcome again(sample, {.parts = kParts, .start = view(old.labels), .migration_cost = cost});
    EXPECT_EQ(again.found.result->feasible, 1);
    EXPECT_LE(again.pieces, kParts * 11 / 10);
    EXPECT_LE(again.found.result->cut, fresh.found.result->cut * 115 / 100);
    EXPECT_LT(again.found.result->moved_vertices, sample.vertices * 3 / 10);
  }
}

TEST(FewNeighbours, StayWithinTheMemoryEstimate) {
  const Arrays arrays(grid(200, 200));
  const Options options{.parts = 500, .preset = KERF_PRESET_FAST, .imbalance = 0, .few_neighbours = true};
  const Context context = cpu_context();
  EXPECT_LE(context.partition(arrays.graph, options).result->peak_bytes,
            context.estimate_memory(arrays.graph, options));
}

TEST(FewNeighbours, AreOffIfTheStructSizeEndsBeforeThem) {
  const Arrays arrays(tetrahedra(12));
  const Options chosen{.parts = 27, .few_neighbours = true};
  COptions options(chosen);
  options.struct_size = offsetof(kerf_options, few_neighbours);
  const Context context = cpu_context();
  std::vector<std::int32_t> labels(arrays.graph.vertices);
  ASSERT_EQ(kerf_partition(context.get(), &arrays.graph, &options, output(labels), nullptr), KERF_OK);
  EXPECT_EQ(labels, context.partition(arrays.graph, {.parts = 27}).labels);
  EXPECT_NE(labels, context.partition(arrays.graph, chosen).labels);

  std::int64_t bytes = 0;
  EXPECT_EQ(kerf_estimate_memory(context.get(), &arrays.graph, &options, &bytes), KERF_OK);
  kerf_result* result = nullptr;
  EXPECT_EQ(kerf_evaluate(context.get(), &arrays.graph, &options, view(labels), &result), KERF_OK);
  kerf_result_free(result);
}

RC_GTEST_PROP(FewNeighbours, NeverCostAConstraint, (std::uint64_t seed)) {
  Random random(seed);
  const Sample sample = below(random, 2) == 0 ? random_sample(random, 60) : grid(12, 11);
  const Arrays arrays(sample);
  Numbers fixed;
  Numbers start;
  Options options = random_options(random, sample, fixed, start);
  const bool plain_holds = cpu_context().partition(arrays.graph, options).result->feasible != 0;
  options.few_neighbours = true;
  const Partition few = cpu_context().partition(arrays.graph, options);
  const Violations violations = violations_of(sample, options, {few.labels.begin(), few.labels.end()});
  RC_ASSERT(violations == violations_in(*few.result));
  // The annealing of volume, which comes later and has other seeds then, may meet a bound by luck.
  if (plain_holds && options.objective == KERF_OBJECTIVE_CUT && start.empty()) RC_ASSERT(violations.empty());
}

}  // namespace
}  // namespace kerf::reference
