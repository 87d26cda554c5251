// Partitions for a machine with tiers.
#include "drivers/mapping.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <kerf/generate.hpp>

#include "support/requests.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

Parts units_of(const Sample& sample, const Request& request) {
  Executor exec(1);
  return download(exec, split_among_units(exec, upload_graph(exec, sample).view, request, {}).first_part.span());
}

Request on_machine(Request request, const Parts& hierarchy) {
  request.hierarchy = hierarchy;
  for (Index level = std::ssize(hierarchy); level > 0; --level) request.distances.push_back(level * level);
  return request;
}

RC_GTEST_PROP(Units, HoldEveryVertexOrAreDeclined, (std::uint64_t seed)) {
  Random random(seed);
  const Sample sample = random_graph(random, 200);
  const Parts hierarchy{static_cast<Part>(1 + below(random, 4)), static_cast<Part>(2 + below(random, 3)), 2};
  const Part parts = hierarchy[0] * hierarchy[1] * hierarchy[2];
  Numbers shares = random_numbers(random, parts, 0, 3);
  ++shares[below(random, parts)];
  const Request request = request_for(sample, parts, Numbers{0, 30'000, 2'000'000}[below(random, 3)], shares);
  const Parts labels = units_of(sample, on_machine(request, hierarchy));
  RC_PRE(!labels.empty());
  RC_ASSERT(std::ssize(labels) == sample.vertices);
  RC_ASSERT(std::ranges::min(labels) >= 0);
  RC_ASSERT(std::ranges::max(labels) < parts);
  const Part size = parts / (hierarchy[0] > 1 ? hierarchy[0] : hierarchy[1]);
  for (const Part first : labels) RC_ASSERT(first % size == 0);
}

TEST(Units, MeetUnequalTargetsAndStayEmptyWithoutAShare) {
  const Sample sample = grid(60, 60);
  const Request request = on_machine(request_for(sample, 9, 30'000, {1, 2, 3, 0, 0, 0, 4, 0, 2}), {1, 3, 3});
  const Parts labels = units_of(sample, request);
  ASSERT_EQ(std::ssize(labels), sample.vertices);
  const Numbers loads = loads_of(sample, labels, 9);
  EXPECT_NEAR(loads[0], 1800, 1800 * 0.015);
  EXPECT_EQ(loads[3], 0);
  EXPECT_NEAR(loads[6], 1800, 1800 * 0.015);
}

TEST(Units, AreDeclinedForOneLevelAndFewVertices) {
  const Sample sample = grid(20, 20);
  EXPECT_THAT(units_of(sample, on_machine(request_for(sample, 4), {4, 1})), testing::IsEmpty());
  EXPECT_THAT(units_of(sample, on_machine(request_for(sample, 400), {2, 200})), testing::IsEmpty());
  EXPECT_THAT(units_of(sample, on_machine(request_for(sample, 80), {40, 2})), testing::SizeIs(400));
}

TEST(Machine, HasItsLargestUnitsCutNearlyAsWellAsOnTheirOwn) {
  const Context context = reference::cpu_context();
  for (const auto& recipe : {kerf::Recipe::rmat(13), kerf::Recipe::grid(30, 30, 30)}) {
    const auto graph = generate(context, recipe);
    const Options options{.parts = 64, .hierarchy = {4, 8, 2}};
    const Result tiered = context.partition(*graph, options).result;
    EXPECT_EQ(tiered->feasible, 1);
    EXPECT_LE(tiered->peak_bytes, context.estimate_memory(*graph, options));
    EXPECT_LE(tiered->hierarchy_cuts[0], context.partition(*graph, {.parts = 4}).result->cut * 11 / 10);
  }
}

}  // namespace
}  // namespace kerf::KERF_FLAVOUR
