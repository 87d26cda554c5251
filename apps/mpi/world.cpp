#include "mpi/world.hpp"

#include <kerf/mpi.h>

#include <exception>
#include <new>

#include "common/files.hpp"
#include "io/errors.hpp"

namespace kerf::cli {
namespace {

// The other faults are in the input or the flags, or come from the library, which names the rank itself.
[[noreturn]] void rethrow_with_rank(const std::exception_ptr& failure, int rank) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::bad_alloc&) {
    throw std::runtime_error(RankFault{rank, 0, "out of memory"}.message());
  } catch (const io::SystemError& error) {
    throw std::runtime_error(RankFault{rank, 0, error.what()}.message());
  } catch (const FileError& error) {
    if (error.status() != KERF_IO_ERROR && error.status() != KERF_OUT_OF_MEMORY) throw;
    throw std::runtime_error(RankFault{rank, 0, error.what()}.message());
  }
}

}  // namespace

const kerf_transport& world() { return *kerf_mpi_transport(MPI_COMM_WORLD); }

Ranks& ranks() {
  static Ranks all(world());
  return all;
}

Exit run_on_all_ranks(const std::function<Exit()>& body) {
  const Exit own = run_program([&] {
    std::exception_ptr failure;
    Exit exit = Exit::kDone;
    try {
      exit = body();
    } catch (...) {
      failure = std::current_exception();
    }
    const std::optional<RankFault> fault = ranks().conclude(failure ? 1 : 0, "");
    if (!fault || fault->rank != ranks().own()) return exit;
    if (!failure) throw std::runtime_error(fault->message());
    rethrow_with_rank(failure, fault->rank);
  });
  return static_cast<Exit>(Ranks(world()).reduce_one(static_cast<Sum>(own), Combiner::kMax));
}

std::vector<Sum> gather_values(Sum own) {
  std::vector<Sum> values(ranks().count());
  values[ranks().own()] = own;
  ranks().reduce(values);
  return values;
}

std::vector<Part> scatter_labels(const Part* all, const Distribution& starts) {
  std::vector<Part> own(starts[ranks().own() + 1] - starts[ranks().own()]);
  Segments sent;
  for (int rank = 0; rank < ranks().count() && is_root(); ++rank) {
    sent.push_back({rank, starts[rank], starts[rank + 1] - starts[rank]});
  }
  Segments received{{0, 0, std::ssize(own)}};
  ranks().exchange(all, sent, own.data(), received, sizeof(Part));
  return own;
}

void collect_labels(std::span<const Part> own, const Distribution& starts,
                    const std::function<void(Index, std::span<const Part>)>& take) {
  constexpr Index kBlock = Index{1} << 20U;
  std::vector<Part> block(is_root() ? std::min(kBlock, starts.back()) : 0);
  for (Index first = 0; first < starts.back(); first += kBlock) {
    const Index end = std::min(first + kBlock, starts.back());
    Segments sent;
    Segments received;
    for (int rank = 0; rank < ranks().count(); ++rank) {
      const Index begin = std::max(first, starts[rank]);
      const Index count = std::min(end, starts[rank + 1]) - begin;
      if (count > 0 && rank == ranks().own()) sent.push_back({0, begin - starts[rank], count});
      if (count > 0 && is_root()) received.push_back({rank, begin - first, count});
    }
    ranks().exchange(own.data(), sent, block.data(), received, sizeof(Part));
    if (is_root()) take(first, std::span(block).first(end - first));
  }
}

}  // namespace kerf::cli
