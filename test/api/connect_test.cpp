#include <gmock/gmock.h>

#include <algorithm>
#include <bit>

#include "api/reference.hpp"

namespace kerf::reference {
namespace {

Numbers connected_parts(const Sample& sample, const Options& options, const Numbers& labels) {
  const Arrays arrays(sample);
  const COptions converted(options);
  Numbers connected(sample.vertices);
  throw_if_failed(kerf_connect_parts(nullptr, &arrays.graph, &converted, view(labels), output(connected), nullptr));
  return connected;
}

// Tries every choice of edges to cut. Vertex v hangs on parents[v].
std::int64_t lightest_heaviest_subtree(const Numbers& parents, const Numbers& weights, int parts) {
  std::int64_t best = INT64_MAX;
  for (unsigned cuts = 0; cuts < 1U << parents.size(); cuts += 2) {
    if (std::popcount(cuts) != parts - 1) continue;
    Numbers loads = weights;
    for (std::size_t v = parents.size() - 1; v > 0; --v) loads[parents[v]] += (cuts >> v & 1U) != 0 ? 0 : loads[v];
    best = std::min(best, std::ranges::max(loads));
  }
  return best;
}

TEST(ConnectParts, CutsATreeAsEvenlyAsItCanBe) {
  constexpr int kVertices = 11;
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const int parts = 1 + trial % 6;
    Sample tree{.vertices = kVertices, .weights = random_numbers(random, kVertices, 0, 20)};
    Numbers parents(kVertices);
    for (int v = 1; v < kVertices; ++v) tree.join(v, parents[v] = below(random, v));
    const Numbers labels =
        connected_parts(tree, {.parts = parts, .imbalance = 0}, random_numbers(random, kVertices, 0, parts));
    const Result result = cpu_context().evaluate(Arrays(tree).graph, view(labels), {.parts = parts});
    EXPECT_EQ(result->pieces, parts);
    EXPECT_EQ(result->empty_parts, 0);
    EXPECT_EQ(result->largest_part, lightest_heaviest_subtree(parents, tree.weights, parts));
  }
}

TEST(ConnectParts, FollowsTargetsAndCountsVerticesThatWeighNothing) {
  Sample path = grid(8, 1);
  path.weights.assign(8, 0);
  EXPECT_THAT(connected_parts(path, {.parts = 3, .targets = {3, 0, 1}}, Numbers(8)),
              testing::AnyOf(Numbers{0, 0, 0, 0, 0, 0, 2, 2}, Numbers{2, 2, 0, 0, 0, 0, 0, 0}));
}

TEST(ConnectParts, CutsAGraphBetterThanItsTreeAndMayWriteInPlace) {
  const Arrays arrays(grid(20, 20));
  const Options chosen{.parts = 4};
  const COptions options(chosen);
  Random random(1);
  Numbers labels = random_numbers(random, 400, 0, 3);
  kerf_result* result = nullptr;
  ASSERT_EQ(kerf_connect_parts(nullptr, &arrays.graph, &options, view(labels), output(labels), &result), KERF_OK);
  const Result owned(result, kerf_result_free);
  EXPECT_EQ(result->pieces, 4);
  EXPECT_LE(result->cut, 50);
  EXPECT_EQ(result->cut, cpu_context().evaluate(arrays.graph, view(labels))->cut);
}

TEST(ConnectParts, RefusesAGraphInPiecesAndBoundsThatItCannotRaise) {
  const Numbers labels{0, 1};
  const auto apart = [&] { connected_parts({.vertices = 2}, {.parts = 2}, labels); };
  EXPECT_EQ(refusal(KERF_BAD_GRAPH, apart), "the graph is not connected");
  const auto bounded = [&] { connected_parts(grid(2, 1), {.parts = 2, .ceilings = {1, 1}}, labels); };
  EXPECT_THAT(refusal(KERF_BAD_ARGUMENT, bounded), testing::HasSubstr("ceilings"));
  const auto too_few = [&] { connected_parts(grid(3, 1), {.parts = 2}, labels); };
  EXPECT_THAT(refusal(KERF_BAD_ARGUMENT, too_few), testing::HasSubstr("labels"));
}

}  // namespace
}  // namespace kerf::reference
