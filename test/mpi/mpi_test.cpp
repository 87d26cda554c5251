// libkerf_mpi under a real MPI. Every rank runs every test.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <kerf/mpi.hpp>
#include <numeric>
#include <span>

#include "api/mpi/cuda_support.hpp"
#include "distributed/rows_of.hpp"

namespace kerf {
namespace {

int rank_in(MPI_Comm comm) { return kerf_mpi_transport(comm)->rank; }
int size_of(MPI_Comm comm) { return kerf_mpi_transport(comm)->ranks; }

BuiltGraph grid() { return generate(Context(scattered_on(KERF_DEVICE_CPU)), Recipe::grid(60, 50)); }

void expect_the_labels_of_one_device(MPI_Comm comm) {
  const BuiltGraph graph = grid();
  const RowsOf rows(*graph, even_starts(graph->vertices, size_of(comm)), rank_in(comm));
  const Partition whole = Context(scattered_on(KERF_DEVICE_CPU)).partition(*graph, {.parts = 5});
  const Partition own = MpiContext(comm, scattered_on(KERF_DEVICE_CPU)).partition(rows, {.parts = 5});
  EXPECT_TRUE(std::ranges::equal(own.labels, std::span(whole.labels).subspan(rows.begin, rows.vertices)));
  EXPECT_EQ(own.result->cut, whole.result->cut);
}

TEST(CudaSupport, IsBelievedOnlyOfLibrariesThatLookAtRunTime) {
  EXPECT_TRUE(answers_at_run_time("Open MPI v5.0.3, package: Open MPI conda@host Distribution"));
  EXPECT_TRUE(answers_at_run_time("MPICH Version:\t4.1.2\nMPICH Release date:"));
  EXPECT_FALSE(answers_at_run_time("Open MPI v4.1.6, package: Open MPI conda@host Distribution"));
  EXPECT_FALSE(answers_at_run_time("MPICH Version:\t3.4.3\nMPICH Release date:"));
  EXPECT_FALSE(answers_at_run_time("Intel(R) MPI Library 2021.11 for Linux* OS"));
}

TEST(Mpi, WorksOnTheCallersCommunicatorAndLeavesItsMessagesAlone) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank_in(MPI_COMM_WORLD) % 2, 0, &half);
  int note = 0;
  MPI_Request waiting = MPI_REQUEST_NULL;
  MPI_Irecv(&note, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &waiting);
  expect_the_labels_of_one_device(half);
  const int sent = 42;
  MPI_Send(&sent, 1, MPI_INT, rank_in(half), 7, half);
  MPI_Wait(&waiting, MPI_STATUS_IGNORE);
  EXPECT_EQ(note, sent);
  MPI_Comm_free(&half);
  expect_the_labels_of_one_device(MPI_COMM_WORLD);
}

TEST(Mpi, TheCFunctionsPartitionEvaluateAndMigrate) {
  MPI_Comm comm = MPI_COMM_WORLD;
  const BuiltGraph graph = grid();
  const RowsOf rows(*graph, even_starts(graph->vertices, size_of(comm)), rank_in(comm));
  const Options given{.parts = size_of(comm)};
  const COptions options(given);
  kerf_context* context = nullptr;
  ASSERT_EQ(kerf_mpi_context_create(comm, nullptr, &context), KERF_OK);
  std::vector<std::int32_t> labels(rows.vertices);
  ASSERT_EQ(kerf_mpi_partition(comm, context, &rows, &options, output(labels), nullptr), KERF_OK);
  kerf_result* result = nullptr;
  ASSERT_EQ(kerf_mpi_evaluate(comm, nullptr, &rows, &options, view(labels), &result), KERF_OK);
  kerf_migration* plan = nullptr;
  ASSERT_EQ(kerf_mpi_plan_migration(comm, context, &rows, view(labels), KERF_MEMORY_HOST, &plan), KERF_OK);
  EXPECT_EQ(plan->rows->vertices, result->part_vertices[rank_in(comm)]);
  std::vector<std::int32_t> moved(plan->rows->vertices, -1);
  EXPECT_EQ(kerf_mpi_migrate(comm, context, plan, KERF_PER_VERTEX, labels.data(), moved.data(), 4, KERF_MEMORY_HOST),
            KERF_OK);
  EXPECT_THAT(moved, testing::Each(rank_in(comm)));
  kerf_migration_free(plan);
  kerf_result_free(result);
  kerf_context_destroy(context);
}

TEST(Mpi, OneRanksFaultReachesAll) {
  MPI_Comm comm = MPI_COMM_WORLD;
  const BuiltGraph graph = grid();
  RowsOf rows(*graph, even_starts(graph->vertices, size_of(comm)), rank_in(comm));
  const auto failure = [&](const ContextOptions& device) -> std::string {
    try {
      return MpiContext(comm, device).partition(rows, {.parts = 2}).result->message;
    } catch (const Error& error) {
      return std::to_string(error.status()) + " " + error.what();
    }
  };
  ContextOptions poor = scattered_on(KERF_DEVICE_CPU);
  poor.memory_budget = rank_in(comm) == 2 ? 40'000 : 0;
  EXPECT_THAT(failure(poor), testing::StartsWith("4 rank 2: "));
  std::vector<std::int64_t> neighbours = values_of(rows.neighbours);
  if (rank_in(comm) == 1) neighbours.back() = graph->vertices;
  rows.neighbours = view(neighbours);
  EXPECT_THAT(failure(scattered_on(KERF_DEVICE_CPU)), testing::StartsWith("3 rank 1: "));
  expect_the_labels_of_one_device(comm);
}

TEST(Mpi, ANullCommunicatorIsRefused) {
  kerf_context* context = nullptr;
  EXPECT_EQ(kerf_mpi_context_create(MPI_COMM_NULL, nullptr, &context), KERF_BAD_ARGUMENT);
  EXPECT_STREQ(kerf_message(), "the communicator is MPI_COMM_NULL");
}

TEST(LargeMessages, ArriveWholeInALargerRoom) {
  constexpr std::int64_t kWords = (std::int64_t{1} << 28U) + 3;
  const kerf_transport& transport = *kerf_mpi_transport(MPI_COMM_WORLD);
  const bool sends = transport.rank == 0;
  std::vector<std::int64_t> words(sends ? kWords : kWords + 5);
  if (sends) std::iota(words.begin(), words.end(), 1);
  kerf_packet packet{words.data(), std::ssize(words) * 8, 1 - transport.rank, KERF_MEMORY_HOST};
  ASSERT_EQ(transport.exchange(transport.user, &packet, sends ? 1 : 0, &packet, sends ? 0 : 1), 0);
  EXPECT_EQ(packet.bytes, kWords * 8);
  for (std::int64_t i = kWords - 1; i >= 0; i -= 509) ASSERT_EQ(words[i], i + 1);
}

}  // namespace
}  // namespace kerf

int main(int argc, char** argv) {
  const auto is_refused = [] {
    return kerf_mpi_context_create(MPI_COMM_WORLD, nullptr, nullptr) == KERF_BAD_ARGUMENT &&
           std::string(kerf_message()).starts_with("MPI is not running");
  };
  const bool refuses_before = is_refused();
  MPI_Init(&argc, &argv);
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return refuses_before && is_refused() ? status : 1;
}
