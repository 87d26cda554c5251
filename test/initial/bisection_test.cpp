// Bisection of a forest, and its recursion.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "initial/recursive_bisection.hpp"
#include "support/requests.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

BisectionEffort random_bisection_effort(Random& random) {
  return {.coarsest = static_cast<Vertex>(4 + below(random, 60)),
          .starts = static_cast<int>(1 + below(random, 8)),
          .passes = static_cast<int>(1 + below(random, 4)),
          .patience = static_cast<Vertex>(1 + below(random, 30))};
}

InitialPlan random_plan(Random& random) {
  return {.partitions = static_cast<int>(1 + below(random, 3)),
          .tries = static_cast<int>(1 + below(random, 3)),
          .effort = random_bisection_effort(random),
          .seed = random_seed(random)};
}

struct Halves {
  Parts sides;
  BisectionScore score;
};

// The first bisection that a request needs, of each of several copies of the graph.
std::vector<Halves> bisect_copies(Executor& exec, const Sample& sample, const Request& request, const Parts& fixed,
                                  int copies, const BisectionEffort& effort, std::uint32_t seed) {
  const SplitTree tree(request);
  const Bisections result = bisect(exec, replicate(exec, plant(exec, upload_graph(exec, sample).view), copies),
                                   {upload(exec, std::vector{tree.splits[0]}), upload(exec, tree.running),
                                    upload(exec, weight_scales_of(sample)), upload(exec, fixed)},
                                   effort, seed);
  std::vector<Halves> halves;
  for (int c = 0; c < copies; ++c) {
    const auto sides = download(exec, result.sides.slice(c * sample.vertices, sample.vertices));
    halves.push_back({{sides.begin(), sides.end()}, download_one(exec, result.scores.span(), c)});
  }
  return halves;
}

std::vector<Parts> first_partitions(Executor& exec, const Sample& sample, const Request& request, const Parts& fixed,
                                    const InitialPlan& plan) {
  const Buffer<Part> labels = bisect_recursively(exec, upload_graph(exec, sample).view, upload(exec, fixed),
                                                 upload(exec, weight_scales_of(sample)), SplitTree(request), plan);
  std::vector<Parts> partitions;
  for (Index begin = 0; begin < labels.size(); begin += sample.vertices) {
    partitions.push_back(download(exec, labels.slice(begin, sample.vertices)));
  }
  return partitions;
}

RC_GTEST_PROP(Bisection, TracksTheCutAndPutsFixedVerticesOnTheirSide, (std::uint64_t seed)) {
  Random random(seed);
  Executor exec = serial_executor(random);
  const Sample sample = random_graph(random, 200);
  const Request request = random_request(random, sample);
  const Parts fixed = one_in(random, 2) ? Parts() : random_fixed(random, sample.vertices, request.parts);
  const Part middle = SplitTree(request).splits[0].middle;
  const BisectionEffort effort = random_bisection_effort(random);
  for (const auto& [sides, score] : bisect_copies(exec, sample, request, fixed, 3, effort, random_seed(random))) {
    RC_ASSERT(score.cut == cut_of(sample, sides));
    for (std::size_t v = 0; v < fixed.size(); ++v) {
      if (fixed[v] != kNone) RC_ASSERT(sides[v] == (fixed[v] < middle ? 0 : 1));
    }
  }
}

RC_GTEST_PROP(Bisection, GivesUnitWeightsTheirSharesWithinTheCeilings, (std::uint64_t seed)) {
  Random random(seed);
  Executor exec = serial_executor(random);
  Sample sample = random_graph(random, 300);
  sample.constraints = 1;
  sample.weights.clear();
  const Request request = request_for(sample, 2, 10'000 * below(random, 10), random_numbers(random, 2, 1, 4));
  for (const auto& [sides, score] : bisect_copies(exec, sample, request, {}, 2, {}, random_seed(random))) {
    const Numbers loads = loads_of(sample, sides, 2);
    RC_ASSERT(score.overweight == 0);
    RC_ASSERT(loads[0] <= request.bounds[0].ceiling);
    RC_ASSERT(loads[1] <= request.bounds[1].ceiling);
  }
}

TEST(Bisection, ScoresTheWeightThatFixedVerticesPutOverALimit) {
  Executor exec(1);
  const Sample sample = grid(10, 10);
  Parts fixed(100, kNone);
  std::fill_n(fixed.begin(), 70, 1);
  const Halves halves = bisect_copies(exec, sample, request_for(sample, 2, 100'000), fixed, 1, {}, 1)[0];
  EXPECT_THAT(loads_of(sample, halves.sides, 2), testing::ElementsAre(30, 70));
  EXPECT_EQ(halves.score.overweight, 70 - 55);
}

TEST(Bisection, CutsALongMeshAcross) {
  Executor exec(1);
  const Sample sample = grid(5, 2000);
  for (const Halves& halves : bisect_copies(exec, sample, request_for(sample, 2), {}, 2, {}, 1)) {
    EXPECT_EQ(cut_of(sample, halves.sides), 5);
  }
}

RC_GTEST_PROP(RecursiveBisection, LabelsEveryVertexOfEveryPartitionAndKeepsFixedOnes, (std::uint64_t seed)) {
  Random random(seed);
  Executor exec = serial_executor(random);
  const Sample sample = random_graph(random, 120);
  const Request request = random_request(random, sample);
  const Parts fixed = random_fixed(random, sample.vertices, request.parts);
  const InitialPlan plan = random_plan(random);
  const std::vector<Parts> partitions = first_partitions(exec, sample, request, fixed, plan);
  RC_ASSERT(std::ssize(partitions) == plan.partitions);
  for (const Parts& labels : partitions) {
    RC_ASSERT(std::ranges::min(labels) >= 0 && std::ranges::max(labels) < request.parts);
    for (std::size_t v = 0; v < fixed.size(); ++v) RC_ASSERT(fixed[v] == kNone || labels[v] == fixed[v]);
  }
}

TEST(RecursiveBisection, MeetsUnequalTargetsInIndependentPartitions) {
  Executor exec(1);
  for (const Sample& sample : {grid(40, 40), at_the_limit(grid(40, 40))}) {
    const Request request = request_for(sample, 7, 50'000, {1, 4, 0, 2, 2, 3, 4});
    const std::vector<Parts> partitions = first_partitions(exec, sample, request, {}, {.partitions = 8});
    EXPECT_NE(partitions[0], partitions[1]);
    for (const Parts& labels : partitions) {
      const Numbers loads = loads_of(sample, labels, 7);
      for (Part part = 0; part < 7; ++part) EXPECT_LE(loads[part], request.bounds[part].ceiling) << part;
    }
  }
}

TEST(RecursiveBisection, DoesNotDependOnThreadsTablesOrRowOrder) {
  Executor alone(1);
  Executor together(2, kLowThresholds);
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Random random(seed);
    const Sample sample = random_graph(random, 400);
    const Request request = random_request(random, sample);
    const InitialPlan plan = random_plan(random);
    EXPECT_EQ(first_partitions(alone, sample, request, {}, plan),
              first_partitions(together, reordered(sample, random), request, {}, plan))
        << seed;
  }
}

}  // namespace
}  // namespace kerf::KERF_FLAVOUR
