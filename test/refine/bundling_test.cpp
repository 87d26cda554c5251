#include "refine/pack/bundling.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "drivers/kway.hpp"
#include "refine/pack/packer.hpp"
#include "support/requests.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

constexpr Part kPackedParts = 12;

// A grid with random weights from `lightest` to `heaviest`, of which the first few are 200 times that, in stripes.
struct Packing {
  Packing(int side, Sum lightest, Sum heaviest)
      : sample(weighted_grid(side, lightest, heaviest)),
        request(request_for(sample, kPackedParts, 0)),
        graph(upload_graph(exec, sample)),
        engine(exec, graph.view, {}, request, {}),
        packer(exec, graph.view, engine.goal()) {
    for (Index v = 0; v < sample.vertices; ++v)
      stripes.push_back(static_cast<Part>(v * kPackedParts / sample.vertices));
  }

  static Sample weighted_grid(int side, Sum lightest, Sum heaviest) {
    Random random(side);
    Sample sample = grid(side, side);
    sample.weights = random_numbers(random, sample.vertices, lightest, heaviest + 1);
    std::fill_n(sample.weights.begin(), 17, 200 * std::max<Sum>(heaviest, 1));
    return sample;
  }

  Items items() {
    return bundle_light_vertices(exec, graph.view, engine.goal(), packer.free_vertices(), upload(exec, stripes));
  }

  Parts packed(PackingRule rule, const Parts& start) {
    const Buffer<Part> labels = upload(exec, start);
    packer.pack(labels, rule);
    return download(exec, labels.span());
  }

  Executor exec{1};
  Sample sample;
  Request request;
  OwnedGraph graph;
  KwayDriver engine;
  Packer packer;
  Parts stripes;
};

TEST(Bundling, LeavesASmallGraphAsItIs) {
  Packing packing(60, 1, 50);
  const Items items = packing.items();
  EXPECT_EQ(items.labels.size(), packing.sample.vertices);
  EXPECT_EQ(download(packing.exec, items.members.span()), download(packing.exec, packing.packer.free_vertices()));
}

TEST(Bundling, ItemsHoldEveryVertexOnceAndOfOnePart) {
  Packing packing(150, 0, 50);
  const Items items = packing.items();
  Numbers weights(items.labels.size());
  std::set<Index> seen;
  for (Index i = 0; i < items.members.size(); ++i) {
    seen.insert(items.members[i]);
    weights[items.image[i]] += packing.sample.weights[items.members[i]];
    ASSERT_EQ(items.labels[items.image[i]], packing.stripes[items.members[i]]);
  }
  EXPECT_EQ(std::ssize(seen), packing.sample.vertices);
  EXPECT_THAT(download(packing.exec, items.graph.vertex_weights.span()), testing::ElementsAreArray(weights));
}

TEST(Bundling, TheSerialWorkHardlyGrowsWithTheGraph) {
  const Index few = Packing(100, 1, 50).items().labels.size();
  const Index many = Packing(400, 1, 50).items().labels.size();
  EXPECT_LT(many, few + 500);
  EXPECT_LT(many, kUnbundled + 2000);
}

TEST(Bundling, PackingsStillMeetAnExactCeilingAndKeepMostVerticesInPlace) {
  Packing packing(300, 1, 50);
  for (const PackingRule rule : kPackingRules) {
    const Parts labels = packing.packed(rule, packing.stripes);
    EXPECT_LE(std::ranges::max(loads_of(packing.sample, labels, kPackedParts)), packing.request.bounds[0].ceiling);
    Index kept = 0;
    for (Index v = 0; v < packing.sample.vertices; ++v) kept += static_cast<Index>(labels[v] == packing.stripes[v]);
    EXPECT_GT(kept, packing.sample.vertices / 2);
  }
}

TEST(Bundling, WeightlessVerticesOfOnePartStillFillAllParts) {
  Packing packing(100, 0, 0);
  const Parts labels = packing.packed(PackingRule::kFirstFit, Parts(packing.sample.vertices));
  EXPECT_EQ(std::set(labels.begin(), labels.end()).size(), kPackedParts);
}

}  // namespace
}  // namespace kerf::KERF_FLAVOUR
