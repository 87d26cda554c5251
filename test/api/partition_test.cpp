// kerf_partition as a caller meets it.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <cstdlib>
#include <limits>
#include <thread>

#include "api/reference.hpp"

namespace kerf::reference {
namespace {

using testing::Each;
using testing::HasSubstr;

RC_GTEST_PROP(Constraints, FeasibleIsTrueExactlyWhenAnIndependentCheckAgrees, (std::uint64_t seed)) {
  Random random(seed);
  const Sample sample = random_sample(random, below(random, 4) == 0 ? 400 : 40);
  Numbers fixed;
  Numbers start;
  const Options options = random_options(random, sample, fixed, start);
  const Arrays arrays(sample);
  Numbers labels(sample.vertices, -1);
  const COptions converted(options);
  kerf_result* made = nullptr;
  const kerf_status status = kerf_partition(cpu_context().get(), &arrays.graph, &converted, output(labels), &made);
  const Result result(made, kerf_result_free);
  RC_ASSERT(std::ranges::min(labels) >= 0 && std::ranges::max(labels) < options.parts);

  const Violations expected = violations_of(sample, options, labels);
  const auto missed = [&](kerf_rule rule) {
    return std::ranges::count(expected, rule, [](auto& miss) { return miss[0]; });
  };
  RC_ASSERT(status == (expected.empty() ? KERF_OK : KERF_INFEASIBLE));
  RC_ASSERT(violations_in(*result) == expected);
  RC_ASSERT(std::string(kerf_message()).empty() == expected.empty());
  RC_ASSERT(missed(KERF_RULE_FIXED) == 0);
  RC_ASSERT(result->peak_bytes <= cpu_context().estimate_memory(arrays.graph, options));
  // Without fixed vertices, only a lack of vertices leaves a part empty.
  if (fixed.empty())
    RC_ASSERT(missed(KERF_RULE_NONEMPTY) <= std::max<std::int64_t>(options.parts - sample.vertices, 0));
}

RC_GTEST_PROP(Partition, DoesNotDependOnTheFormOfTheInput, (std::uint64_t seed)) {
  Random random(seed);
  Sample sample = random_sample(random, 200);
  Numbers fixed;
  Numbers start;
  const Options options = random_options(random, sample, fixed, start);
  const Partition plain = cpu_context().partition(Arrays(sample).graph, options);
  std::erase_if(sample.entries, [](const Entry& entry) { return entry.source < entry.neighbour; });
  Arrays other(sample, Arrays::random_form(random));
  other.graph.symmetrize = 1;
  const Partition wide = cpu_context(2, true).partition(other.graph, options);
  RC_ASSERT(wide.result->width == 64);
  RC_ASSERT(wide.labels == plain.labels);
}

class Grid : public testing::Test {
 protected:
  [[nodiscard]] std::string refused(const Options& wrong) const {
    return refusal(KERF_BAD_ARGUMENT, [&] { (void)cpu_context().partition(arrays.graph, wrong); });
  }

  Arrays arrays{grid(60, 60)};
  Options options{.parts = 4};
};

TEST(Partition, TakesAnEmptyGraphAndMorePartsThanVertices) {
  EXPECT_EQ(cpu_context().partition(Arrays(Sample{}).graph, {.parts = 3}).result->feasible, 1);
  const Result crowded = cpu_context().partition(Arrays(grid(3, 3)).graph, {.parts = 100'000}).result;
  EXPECT_EQ(crowded->empty_parts, 100'000 - 9);
  EXPECT_THAT(crowded->message, HasSubstr("with 9 vertices for 100000 parts"));
}

TEST_F(Grid, RefusesOptionsOutOfRangeOrInContradiction) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const Numbers fours(3600, 4);
  EXPECT_THAT(refused({.parts = 0}), HasSubstr("parts is 0"));
  EXPECT_THAT(refused({.parts = 4, .imbalance = nan}), HasSubstr("imbalance is nan"));
  EXPECT_THAT(refused({.parts = 4, .imbalances = {0.1, 0.1}}), HasSubstr("imbalances has 2 elements"));
  EXPECT_THAT(refused({.parts = 4, .targets = {1, 2}}), HasSubstr("targets has 2 elements"));
  EXPECT_THAT(refused({.parts = 2, .targets = {1, -1}}), HasSubstr("targets[1] is -1"));
  EXPECT_THAT(refused({.parts = 2, .targets = {0, 0}}), HasSubstr("targets are all 0"));
  EXPECT_THAT(refused({.parts = 2, .ceilings = {-2, 5}}), HasSubstr("ceilings[0] is -2"));
  EXPECT_THAT(refused({.parts = 4, .min_weight = 1.5}), HasSubstr("min_weight is 1.5"));
  EXPECT_THAT(refused({.parts = 4, .fixed = view(fours)}), HasSubstr("fixed[0] is 4, but must be -1 to 3"));
  EXPECT_THAT(refused({.parts = 4, .start = view(fours.data(), 7)}), HasSubstr("start has 7 elements"));
  EXPECT_THAT(refused({.parts = 4, .migration_cost = 1}), HasSubstr("migration_cost needs a partition"));
  EXPECT_THAT(refused({.parts = 5, .start = view(fours), .migration_cost = -2}), HasSubstr("migration_cost is -2"));
  EXPECT_THAT(refused({.parts = 4, .hierarchy = {2, 3}}), HasSubstr("multiplies to 6, but there are 4 parts"));
  EXPECT_THAT(refused({.parts = 4, .distances = {1}}), HasSubstr("distances needs a hierarchy"));
  EXPECT_THAT(refused({.parts = 4, .hierarchy = {2, 2}, .distances = {1}}), HasSubstr("hierarchy has 2 levels"));
  EXPECT_THAT(refused({.parts = 4, .hierarchy = {4}, .distances = {INT64_MAX >> 4}}), HasSubstr("so large"));
  EXPECT_THAT(refused({.parts = 4, .objective = KERF_OBJECTIVE_VOLUME, .hierarchy = {4}}), HasSubstr("contradicts"));
}

TEST_F(Grid, RefusesArraysThatDoNotFitTogether) {
  const auto with = [&](const auto& change) {
    GraphView graph = arrays.graph;
    change(graph);
    return refusal(KERF_BAD_ARGUMENT, [&] { (void)cpu_context().partition(graph, options); });
  };
  EXPECT_THAT(with([](GraphView& g) { g.vertices = -1; }), HasSubstr("vertices is -1"));
  EXPECT_THAT(with([](GraphView& g) { g.vertices = 7; }), HasSubstr("offsets has 3601 elements, but needs 8"));
  EXPECT_THAT(with([](GraphView& g) { g.offsets = {}; }), HasSubstr("needs offsets or sources"));
  EXPECT_THAT(with([](GraphView& g) { g.sources = g.neighbours; }), HasSubstr("not both"));
  EXPECT_THAT(with([](GraphView& g) { g.neighbours.data = nullptr; }), HasSubstr("but is NULL"));
  EXPECT_THAT(with([](GraphView& g) { g.neighbours.type = KERF_FLOAT32; }), HasSubstr("must hold integers"));
  EXPECT_THAT(with([](GraphView& g) { g.neighbours.memory = KERF_MEMORY_DEVICE; }), HasSubstr("no GPU holds it"));
  EXPECT_THAT(with([](GraphView& g) { g.constraints = 2; }), HasSubstr("vertex_weights is absent"));
  EXPECT_THAT(with([](GraphView& g) { g.struct_size = 0; }), HasSubstr("_init function"));
  EXPECT_THAT(with([](GraphView& g) { g.struct_size -= 2; }), HasSubstr("_init function"));
}

TEST_F(Grid, TakesALaterReleasesOptionsUntilTheyAreUsed) {
  struct Later {
    kerf_options known;
    std::int64_t added;
  } later{{}, 1};
  kerf_options_init_sized(&later.known, sizeof later);
  later.known.parts = 2;
  Numbers labels(3600);
  EXPECT_EQ(kerf_partition(nullptr, &arrays.graph, &later.known, output(labels), nullptr), KERF_OK);
  later.added = 1;
  EXPECT_EQ(kerf_partition(nullptr, &arrays.graph, &later.known, output(labels), nullptr), KERF_BAD_ARGUMENT);
}

TEST_F(Grid, CancelsAtEveryReportAndLeavesTheLabelsAndTheContextWhole) {
  const Context context = cpu_context();
  std::vector<double> fractions;
  options.progress = [&](const char* /*phase*/, double fraction) {
    fractions.push_back(fraction);
    return true;
  };
  const Partition whole = context.partition(arrays.graph, options);
  ASSERT_GT(fractions.size(), 2U);
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  for (std::size_t stop = 0; stop < fractions.size(); ++stop) {
    options.progress = [left = stop](const char* /*phase*/, double /*fraction*/) mutable { return left-- > 0; };
    Numbers labels(3600, -7);
    EXPECT_THAT(refusal(KERF_CANCELLED, [&] { (void)context.partition(arrays.graph, options, output(labels)); }),
                HasSubstr("cancel"));
    EXPECT_THAT(labels, Each(-7));
  }
  const Partition again = context.partition(arrays.graph, {.parts = 4});
  EXPECT_EQ(again.labels, whole.labels);
  EXPECT_EQ(again.result->peak_bytes, whole.result->peak_bytes);
}

TEST_F(Grid, PassesOnWhatACallbackThrowsAndRefusesItsUseOfTheContext) {
  const Context context = cpu_context();
  options.progress = [&](const char* /*phase*/, double /*fraction*/) { return context.check(arrays.graph).edges > 0; };
  EXPECT_THAT(refusal(KERF_BAD_ARGUMENT, [&] { (void)context.partition(arrays.graph, options); }), HasSubstr("in use"));
}

TEST_F(Grid, KeepsToABudgetWithTheSameLabels) {
  const Partition unlimited = cpu_context().partition(arrays.graph, options);
  const auto within = [&](std::int64_t budget) {
    ContextOptions limited;
    limited.device = KERF_DEVICE_CPU;
    limited.threads = 1;
    limited.memory_budget = budget;
    return Context(limited).partition(arrays.graph, options).labels;
  };
  EXPECT_EQ(within(unlimited.result->peak_bytes), unlimited.labels);
  for (const std::int64_t budget : {std::int64_t{100}, unlimited.result->peak_bytes / 2}) {
    EXPECT_THAT(refusal(KERF_OUT_OF_MEMORY, [&] { within(budget); }), HasSubstr("budget"));
  }
}

TEST_F(Grid, TakesItsMemoryFromTheCallersAllocatorAndGivesItBack) {
  struct Ledger {
    std::size_t held = 0;
    bool exhausted = false;
  } ledger;
  ContextOptions own;
  own.allocator.user = &ledger;
  own.allocator.allocate = [](std::size_t bytes, void* /*stream*/, void* user) -> void* {
    if (static_cast<Ledger*>(user)->exhausted) return nullptr;
    static_cast<Ledger*>(user)->held += bytes;
    return std::aligned_alloc(256, bytes);
  };
  own.allocator.release = [](void* memory, std::size_t bytes, void* /*stream*/, void* user) {
    static_cast<Ledger*>(user)->held -= bytes;
    std::free(memory);
  };
  EXPECT_THAT(refusal(KERF_BAD_ARGUMENT, [&] { Context{own}; }), HasSubstr("allocator needs device"));
  own.device_index = kerf_gpu_count();  // The allocator is then that GPU's, and the CPU that stands in leaves it alone.
  EXPECT_EQ(Context(own).device(), "cpu");
  own.device_index = -1;
  own.device = KERF_DEVICE_CPU;
  const Context context(own);
  EXPECT_EQ(context.partition(arrays.graph, options).result->feasible, 1);
  EXPECT_GT(ledger.held, 0U);
  context.trim();
  EXPECT_EQ(ledger.held, 0U);
  ledger.exhausted = true;
  EXPECT_THAT(refusal(KERF_OUT_OF_MEMORY, [&] { (void)context.partition(arrays.graph, options); }),
              HasSubstr("out of memory"));
}

TEST_F(Grid, IsSafeFromSeveralThreads) {
  const Context shared = cpu_context(2);
  const auto expected = shared.partition(arrays.graph, options).labels;
  std::vector<std::jthread> threads(6);
  for (std::size_t i = 0; i < threads.size(); ++i) {
    threads[i] = std::jthread([&, i] {
      EXPECT_EQ((i % 2 == 0 ? shared : cpu_context()).partition(arrays.graph, options).labels, expected);
      const auto parts = -static_cast<std::int64_t>(i);
      EXPECT_THAT(refused({.parts = parts}), HasSubstr("parts is " + std::to_string(parts)));
    });
  }
}

TEST_F(Grid, RunsOnOneThreadInAForkedChild) {
  const Context context = cpu_context(2);
  const Partition parent = context.partition(arrays.graph, options);
  ASSERT_EQ(parent.result->threads, 2);
  const pid_t child = fork();
  if (child == 0) {
    alarm(300);  // A child that entered OpenMP would hang.
    const Partition own = context.partition(arrays.graph, options);
    _exit(own.labels == parent.labels && own.result->threads == 1 ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(Devices, SayWhyThereIsNoGpu) {
  ContextOptions options;
  options.device_index = kerf_gpu_count();
  const Context automatic(options);
  EXPECT_EQ(automatic.device(), "cpu");
  EXPECT_NE(automatic.device_reason(), "");
  options.device = KERF_DEVICE_CUDA;
  EXPECT_EQ(refusal(KERF_NO_DEVICE, [&] { Context{options}; }), automatic.device_reason());
  EXPECT_EQ(kerf_gpu_description(options.device_index), nullptr);
}

TEST(Partition, RunsInAProgramThatTrapsFloatingPointErrors) {
  constexpr int kTraps = FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW;
  const std::vector<std::int32_t> no_edges(11, 0);
  Options options;
  options.parts = 2;
  options.objective = KERF_OBJECTIVE_VOLUME;
  feenableexcept(kTraps);
  const Partition found = Context().partition(GraphView::csr(view(no_edges), {}), options);
  EXPECT_EQ(fedisableexcept(kTraps), kTraps);
  EXPECT_EQ(found.result->largest_part, 5);
}

}  // namespace
}  // namespace kerf::reference
