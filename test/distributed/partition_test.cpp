// Ranks give the labels of one device, however the rows are spread.
#include <rapidcheck/gtest.h>

#include <kerf/generate.hpp>

#include "api/distributed/jobs.hpp"
#include "api/reference.hpp"
#include "distributed/local_ranks.hpp"
#include "drivers/search_memory.hpp"

namespace kerf {
namespace {

using reference::cpu_context;
using reference::Numbers;
using reference::Random;

BuiltGraph mesh() {
  Recipe recipe = Recipe::geometric(6000);
  recipe.degree = 7;
  return generate(cpu_context(), recipe);
}

BuiltGraph network(int scale = 13) { return generate(cpu_context(), sparse_rmat(scale, 4)); }

// Some ranks are empty.
Starts random_starts(Random& random, std::int64_t vertices, int ranks) {
  Starts starts{0, vertices};
  while (std::ssize(starts) <= ranks) {
    starts.push_back(reference::below(random, 4) == 0 ? starts[random() % starts.size()]
                                                      : reference::below(random, vertices + 1));
  }
  std::ranges::sort(starts);
  return starts;
}

void expect_labels(const Partition& expected, const kerf_graph& graph, const Options& options,
                   std::int64_t gather_size = 1) {
  Random random(options.seed);
  for (const int ranks : {1, 2, 3, 8}) {
    ContextOptions device = scattered_on(KERF_DEVICE_CPU, ranks == 3);
    device.gather_size = ranks == 2 ? 5000 : gather_size;
    device.threads = ranks == 2 ? 2 : 1;
    const Starts starts =
        ranks == 2 ? even_starts(graph.vertices, ranks) : random_starts(random, graph.vertices, ranks);
    const Partition found = partition_on_ranks(graph, options, starts, device);
    ASSERT_NE(found.result, nullptr);
    EXPECT_TRUE(found.labels == expected.labels)
        << ranks << " ranks cut " << found.result->cut << ", not " << expected.result->cut;
    EXPECT_EQ(found.result->cut, expected.result->cut);
    EXPECT_EQ(found.result->volume, expected.result->volume);
    EXPECT_EQ(found.result->hierarchy_cost, expected.result->hierarchy_cost);
    EXPECT_EQ(found.result->graph->edges, expected.result->graph->edges);
    EXPECT_EQ(found.result->level_cuts[0], expected.result->level_cuts[0]);
    EXPECT_EQ(found.result->total->messages > 0, ranks > 1);
  }
}

Partition expect_the_labels_of_one_device(const kerf_graph& graph, const Options& options) {
  Partition alone = cpu_context().partition(graph, options);
  expect_labels(alone, graph, options);
  return alone;
}

TEST(Distributed, MeshesGetTheLabelsOfOneDevice) {
  const BuiltGraph graph = mesh();
  for (const kerf_preset preset : {KERF_PRESET_FAST, KERF_PRESET_DEFAULT}) {
    for (const int parts : {2, 7, 40}) expect_the_labels_of_one_device(*graph, {.parts = parts, .preset = preset});
  }
}

TEST(Distributed, NetworksGetTheLabelsOfOneDevice) {
  const BuiltGraph graph = network();
  expect_the_labels_of_one_device(*graph, {.parts = 3});
  expect_the_labels_of_one_device(*graph, {.parts = 24, .seed = 5, .preset = KERF_PRESET_FAST});
}

TEST(Distributed, TheStrongPresetCombinesRunsAsOneDeviceDoes) {
  expect_the_labels_of_one_device(*generate(cpu_context(), Recipe::grid(50, 40)),
                                  {.parts = 5, .preset = KERF_PRESET_STRONG});
}

TEST(Distributed, ExpandersSkipLevelsAsOnOneDevice) {
  Recipe recipe = sparse_rmat(14, 8);
  std::ranges::fill(recipe.probabilities, 0.25);
  expect_the_labels_of_one_device(*generate(cpu_context(), recipe), {.parts = 16, .preset = KERF_PRESET_FAST});
}

TEST(Distributed, WeightsTargetsFixedVerticesAndMachinesGiveTheLabelsOfOneDevice) {
  Random random(1);
  reference::Sample sample = reference::grid(70, 60);
  for (reference::Entry& entry : sample.entries)
    entry.weight = (entry.source * entry.neighbour + entry.source + entry.neighbour) % 7;
  sample.sizes = reference::random_numbers(random, sample.vertices, 0, 4);
  sample.weights = reference::random_numbers(random, sample.vertices, 0, 5);
  std::fill_n(sample.weights.begin(), sample.vertices / 2, 1);
  const reference::Arrays one(sample, {.first_index = 1});
  expect_the_labels_of_one_device(one.graph, {.parts = 4, .targets = {1, 2, 3, 4}, .min_weight = 0.9});
  expect_the_labels_of_one_device(one.graph, {.parts = 8, .hierarchy = {2, 4}});
  Numbers fixed(sample.vertices, -1);
  for (std::size_t v = 0; v < fixed.size(); v += 97) fixed[v] = reference::below(random, 6);
  expect_the_labels_of_one_device(one.graph, {.parts = 6, .fixed = view(fixed)});
  sample.constraints = 3;
  sample.weights = reference::random_numbers(random, 3 * sample.vertices, 0, 9);
  expect_the_labels_of_one_device(reference::Arrays(sample, {.bits64 = true}).graph, {.parts = 6});
}

TEST(Distributed, ShapesAndTightBoundsGiveTheLabelsOfOneDevice) {
  const BuiltGraph graph = mesh();
  expect_the_labels_of_one_device(*graph, {.parts = 12, .connected = true});
  expect_the_labels_of_one_device(*graph, {.parts = 24, .few_neighbours = true});
  expect_the_labels_of_one_device(*graph, {.parts = 5, .objective = KERF_OBJECTIVE_VOLUME});
  expect_the_labels_of_one_device(*graph, {.parts = 40, .imbalance = 0});
}

TEST(Distributed, PiecesThatChangeRankAtEveryVertexAreCountedInFewRounds) {
  reference::Sample ring{20'000};
  for (std::int64_t v = 0; v < ring.vertices; ++v) ring.join(v, (v + 7'919) % ring.vertices);
  const reference::Arrays arrays(ring);
  const Result result = partition_on_ranks(arrays.graph, {.parts = 4, .connected = true}, even_starts(ring.vertices, 3),
                                           scattered_on(KERF_DEVICE_CPU))
                            .result;
  EXPECT_EQ(result->pieces, 4);
  EXPECT_LT(result->total->collectives, 300);
}

TEST(Distributed, HeavyVerticesArePackedOnAWholeCopyOrACoarseOne) {
  Random random(2);
  reference::Sample sample = reference::grid(200, 150);
  sample.weights.assign(sample.vertices, 1);
  for (int i = 0; i < 48; ++i) sample.weights[reference::below(random, sample.vertices)] = 200'000 + 10'000 * (i % 16);
  const reference::Arrays arrays(sample);
  const Options options{.parts = 12, .preset = KERF_PRESET_FAST, .imbalance = 0.002};
  const Partition alone = cpu_context().partition(arrays.graph, options);
  const auto on_ranks = [&](int ranks) {
    return partition_on_ranks(arrays.graph, options, even_starts(sample.vertices, ranks),
                              scattered_on(KERF_DEVICE_CPU));
  };
  EXPECT_TRUE(alone.result->feasible);
  EXPECT_TRUE(on_ranks(2).labels == alone.labels);

  const Index usual = std::exchange(most_copied_work, 1000);
  const Partition coarse = on_ranks(1);
  EXPECT_TRUE(coarse.result->feasible);
  EXPECT_FALSE(coarse.labels == alone.labels);
  EXPECT_TRUE(on_ranks(3).labels == coarse.labels);
  most_copied_work = usual;
}

TEST(Distributed, RepartitioningMovesLittleAndKeepsPartsWhole) {
  reference::Sample sample = reference::grid(200, 150);
  const Partition before = cpu_context().partition(reference::Arrays(sample).graph, {.parts = 16});
  for (std::int64_t v = 0; v < sample.vertices; ++v) sample.weights.push_back(v % 200 < 60 && v / 200 < 50 ? 3 : 1);
  const reference::Arrays arrays(sample);
  const Partition fresh = cpu_context().partition(arrays.graph, {.parts = 16});
  std::vector<std::int32_t> start = before.labels;
  const Partition after = expect_the_labels_of_one_device(arrays.graph, {.parts = 16, .start = view(start)});
  EXPECT_TRUE(after.result->feasible);
  EXPECT_LT(after.result->moved_vertices, sample.vertices * 2 / 5);
  EXPECT_LT(after.result->cut, fresh.result->cut * 5 / 4);
  EXPECT_LE(cpu_context().evaluate(arrays.graph, view(after.labels))->pieces, 18);

  std::ranges::replace(start, 15, -1);
  EXPECT_TRUE(expect_the_labels_of_one_device(
                  arrays.graph, {.parts = 15, .preset = KERF_PRESET_FAST, .start = view(start), .migration_cost = 0})
                  .result->feasible);
}

TEST(Distributed, AScatteredStartIsNotGatheredWhole) {
  const BuiltGraph graph = generate(cpu_context(), Recipe::grid(400, 400));
  Random random(3);
  const Numbers start = reference::random_numbers(random, graph->vertices, -1, 31);
  const Options options{.parts = 32, .preset = KERF_PRESET_FAST, .start = view(start), .migration_cost = 0};
  const Result result =
      partition_on_ranks(*graph, options, even_starts(graph->vertices, 2), scattered_on(KERF_DEVICE_CPU)).result;
  EXPECT_TRUE(result->feasible);
  EXPECT_LT(result->level_vertices[result->level_count - 1], graph->vertices / 8);
}

TEST(Distributed, AFreshRunReplacesAScatteredStartAsOnOneDevice) {
  const BuiltGraph graph = generate(cpu_context(), Recipe::grid(4000, 4));
  Random random(4);
  const Numbers start = reference::random_numbers(random, graph->vertices, -1, 6);
  expect_the_labels_of_one_device(*graph, {.parts = 7, .preset = KERF_PRESET_FAST, .start = view(start)});
}

TEST(Distributed, IdsPast32BitsGiveTheSameLabelsOnAnyRanks) {
  for (const BuiltGraph& graph : {mesh(), network(12)}) {
    const auto labels_on = [&](int ranks) {
      std::vector<std::int32_t> labels(graph->vertices);
      LocalRanks::run(ranks, [&](const LocalRanks::Transport& transport) {
        const RowsOf rows(*graph, even_starts(graph->vertices, ranks), transport->rank);
        const Options options{.parts = 6};
        const DistributedJob job{{rows, COptions(options), std::nullopt, output(&labels[rows.begin], rows.vertices)},
                                 (Index{3} << 32U) - graph->vertices / 3};
        const DistributedContext context(transport, scattered_on(KERF_DEVICE_CPU));
        EXPECT_EQ(run_distributed_job(
                      transport.get(), context.get(), [&] { return job; }, nullptr),
                  KERF_OK);
      });
      return labels;
    };
    const std::vector<std::int32_t> labels = labels_on(4);
    EXPECT_TRUE(labels == labels_on(1));
    const Partition usual = cpu_context().partition(*graph, {.parts = 6});
    EXPECT_FALSE(labels == usual.labels);
    EXPECT_LT(cpu_context().evaluate(*graph, view(labels))->cut, usual.result->cut * 3 / 2);
  }
}

// Loops, repeats and one-sided edges are cleaned across ranks, and a small graph gets all that one device offers.
RC_GTEST_PROP(Distributed, SmallGraphsOfAnyKindGetTheResultOfOneDevice, (std::uint64_t seed)) {
  Random random(seed);
  reference::Sample sample = reference::random_sample(random, 60);
  const bool is_one_sided = seed % 2 == 0;
  for (int i = 0; i < 5 && sample.vertices > 0; ++i) {
    const std::int64_t v = reference::below(random, sample.vertices);
    const std::int64_t u = reference::below(random, sample.vertices);
    if (is_one_sided) sample.entries.push_back({v, u});
    sample.join(u, v);
  }
  Numbers fixed;
  Numbers start;
  Options options = reference::random_options(random, sample, fixed, start);
  options.detailed = true;
  reference::Arrays arrays(sample, {.first_index = static_cast<int>(seed / 2 % 2)});
  arrays.graph.symmetrize = is_one_sided ? 1 : 0;
  ContextOptions device = scattered_on(KERF_DEVICE_CPU);
  device.gather_size = 0;
  const Partition expected = cpu_context().partition(arrays.graph, options);
  const Partition found = partition_on_ranks(arrays.graph, options, random_starts(random, sample.vertices, 4), device);
  RC_ASSERT(found.labels == expected.labels);
  const kerf_result& a = *found.result;
  const kerf_result& b = *expected.result;
  RC_ASSERT(reference::violations_in(a) == reference::violations_in(b));
  const auto measures = [](const kerf_result& r) {
    Numbers all{r.cut,
                r.volume,
                r.moved_weight,
                r.largest_volume,
                r.halo_vertices,
                r.graph->edges,
                r.graph->total_edge_weight,
                r.graph->largest_degree,
                r.graph->loops_dropped};
    all.insert(all.end(), r.matrix_cuts, r.matrix_cuts + r.matrix_offsets[r.parts]);
    all.insert(all.end(), r.part_boundaries, r.part_boundaries + r.parts);
    return all;
  };
  RC_ASSERT(measures(a) == measures(b));
  RC_ASSERT(a.graph->repeats_merged == (is_one_sided ? -1 : b.graph->repeats_merged));
}

TEST(Distributed, ARanksMemoryFallsWithTheirNumber) {
  const BuiltGraph graph = generate(cpu_context(), Recipe::grid(64, 64, 64));
  const Options options{.parts = 16, .preset = KERF_PRESET_FAST};
  ContextOptions device = scattered_on(KERF_DEVICE_CPU);
  device.gather_size = 1 << 16;
  const Result shared = partition_on_ranks(*graph, options, even_starts(graph->vertices, 8), device).result;
  EXPECT_LT(shared->peak_bytes, cpu_context().partition(*graph, options).result->peak_bytes / 3);
  EXPECT_LT(shared->total->collectives, 1000);
  EXPECT_GT(shared->coarsen->bytes_sent, 0);
  EXPECT_GT(shared->refine->messages, 0);
}

}  // namespace
}  // namespace kerf
