// A fault on one rank gives all the same status and message, and leaves none waiting.
#include <gmock/gmock.h>

#include <set>

#include "api/reference.hpp"
#include "distributed/local_ranks.hpp"

namespace kerf {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

struct Outcome {
  kerf_status status;
  std::string message;

  auto operator<=>(const Outcome&) const = default;
};

struct Attempt {
  kerf_graph rows;
  Options options;
  ContextOptions device;
  std::vector<std::int64_t> neighbours;
};

// Partitions a 45 x 40 grid on three ranks, after `spoil` has changed what rank 1 gives.
Outcome outcome_of(const std::function<void(Attempt&)>& spoil) {
  const reference::Arrays arrays(reference::grid(45, 40));
  std::set<Outcome> outcomes;
  LocalRanks::run(3, [&](const LocalRanks::Transport& transport) {
    const RowsOf rows(arrays.graph, even_starts(1800, 3), transport->rank);
    Attempt attempt{rows, {.parts = 4}, scattered_on(KERF_DEVICE_CPU), values_of(rows.neighbours)};
    attempt.rows.neighbours = view(attempt.neighbours);
    if (transport->rank == 1) spoil(attempt);
    std::vector<std::int32_t> labels(600, -7);
    try {
      std::ignore =
          DistributedContext(transport, attempt.device).partition(attempt.rows, attempt.options, output(labels));
      outcomes.insert({KERF_OK});
    } catch (const Error& error) {
      outcomes.insert({error.status(), error.what()});
      EXPECT_EQ(std::ranges::count(labels, -7), 600);
    }
  });
  EXPECT_EQ(outcomes.size(), 1);
  return *outcomes.begin();
}

void expect_refusal(kerf_status status, const std::string& words, const std::function<void(Attempt&)>& spoil) {
  const Outcome outcome = outcome_of(spoil);
  EXPECT_EQ(outcome.status, status) << words;
  EXPECT_THAT(outcome.message, AllOf(StartsWith("rank 1: "), HasSubstr(words)));
}

TEST(DistributedFaults, BadRowsAreNamedByGlobalIds) {
  expect_refusal(KERF_BAD_GRAPH, "vertex 600 lists 1800 at neighbours[0], but the 1800 vertices",
                 [](Attempt& a) { a.neighbours[0] = 1800; });
  expect_refusal(KERF_BAD_GRAPH, "lists -1", [](Attempt& a) { a.neighbours.back() = -1; });
  expect_refusal(KERF_BAD_GRAPH, "offsets must end at", [](Attempt& a) { --a.rows.neighbours.length; });
  const std::vector<std::int32_t> weights(600, -2);
  expect_refusal(KERF_BAD_GRAPH, "vertex 600 has the negative value -2",
                 [&](Attempt& a) { a.rows.vertex_weights = view(weights); });
}

TEST(DistributedFaults, AnEdgeThatItsOtherEndLacksIsNamedWithBothRanks) {
  const Outcome outcome = outcome_of([](Attempt& a) { std::ranges::replace(a.neighbours, 1200, 1799); });
  EXPECT_EQ(outcome.status, KERF_BAD_GRAPH);
  EXPECT_THAT(outcome.message, HasSubstr("not symmetric: vertex 1155 of rank 1 lists 1799 of rank 2"));
}

TEST(DistributedFaults, BadAndDifferingArgumentsAreRefused) {
  expect_refusal(KERF_BAD_ARGUMENT, "parts is 0", [](Attempt& a) { a.options.parts = 0; });
  expect_refusal(KERF_BAD_ARGUMENT, "parts must be the same", [](Attempt& a) { a.options.parts = 5; });
  expect_refusal(KERF_BAD_ARGUMENT, "imbalance must be the same", [](Attempt& a) { a.options.imbalance = 0.1; });
  expect_refusal(KERF_BAD_ARGUMENT, "connected must be the same", [](Attempt& a) { a.options.connected = true; });
  expect_refusal(KERF_BAD_ARGUMENT, "threads is -1", [](Attempt& a) { a.device.threads = -1; });
  const std::vector<std::int32_t> start(600);
  EXPECT_EQ(outcome_of([&](Attempt& a) { a.options.start = view(start); }).message,
            "rank 0: start is given only on other ranks");
}

TEST(DistributedFaults, TheCallersOwnFaultReachesAll) {
  LocalRanks::run(3, [](const LocalRanks::Transport& transport) {
    EXPECT_EQ(kerf_distributed_agree(transport.get(), KERF_OK, nullptr), KERF_OK);
    EXPECT_EQ(kerf_distributed_agree(transport.get(), transport->rank > 0 ? KERF_IO_ERROR : KERF_OK, "no mesh"),
              KERF_IO_ERROR);
    EXPECT_STREQ(kerf_message(), "rank 1: no mesh");
    EXPECT_EQ(kerf_distributed_agree(transport.get(), KERF_IO_ERROR, kerf_message()), KERF_IO_ERROR);
    EXPECT_STREQ(kerf_message(), "rank 0: rank 1: no mesh");
  });
}

TEST(DistributedFaults, ARankWithoutRoomForMigratedDataLeavesNoneWaiting) {
  const reference::Arrays arrays(reference::grid(4, 4));
  LocalRanks::run(2, [&](const LocalRanks::Transport& transport) {
    const RowsOf rows(arrays.graph, {0, 16, 16}, transport->rank);
    const DistributedContext context(transport, scattered_on(KERF_DEVICE_CPU));
    const std::vector<std::int32_t> destinations(rows.vertices, 1);
    const Migration plan = context.plan_migration(rows, view(destinations));
    const std::int64_t per_vertex = transport->rank == 0 ? 1 : std::int64_t{1} << 58U;
    EXPECT_THAT([&] { return context.migrate(*plan, KERF_PER_VERTEX, destinations, per_vertex); },
                testing::ThrowsMessage<Error>(StartsWith("rank 1: there is not enough memory")));
  });
}

TEST(DistributedFaults, OneRankCancelsAllAtAnyPoint) {
  int reports = 0;
  EXPECT_EQ(outcome_of([&](Attempt& a) { a.options.progress = [&](auto...) { return ++reports > 0; }; }).status,
            KERF_OK);
  for (int last = 1; last <= reports; ++last) {
    expect_refusal(KERF_CANCELLED, "cancelled",
                   [&](Attempt& a) { a.options.progress = [left = last](auto...) mutable { return --left > 0; }; });
  }
}

TEST(DistributedFaults, OneRankRunsOutOfMemoryAtAnyPoint) {
  int failures = 0;
  for (std::int64_t budget = 10'000;; budget += budget / 25, ++failures) {
    const Outcome outcome = outcome_of([&](Attempt& a) { a.device.memory_budget = budget; });
    if (outcome.status == KERF_OK) break;
    ASSERT_EQ(outcome.status, KERF_OUT_OF_MEMORY) << outcome.message;
    ASSERT_THAT(outcome.message, StartsWith("rank 1: "));
  }
  EXPECT_GT(failures, 30);
}

}  // namespace
}  // namespace kerf
