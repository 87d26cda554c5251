#include "exec/cpu/executor.hpp"

#include <omp.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "core/float_environment.hpp"
#include "core/threads.hpp"
#include "exec/backend.hpp"
#include "exec/costs.hpp"
#include "exec/cpu/primitives.hpp"
#include "exec/cpu/throttle.hpp"

namespace kerf::cpu {
namespace {

// Streaming through an element costs a fraction of a unit of work, which is about one random access.
constexpr Index kStreamedElementsPerWork = 16;

}  // namespace

ChunkSource host_chunks() {
  const auto acquire = [](std::size_t bytes) -> void* {
    constexpr std::size_t kHugePage = std::size_t{2} << 20U;
    const bool huge = bytes >= 4 * kHugePage;  // Clearing a huge page takes longer than a small graph's whole run.
    void* chunk = nullptr;
    if (posix_memalign(&chunk, huge ? kHugePage : Arena::kAlignment, bytes) != 0) return nullptr;
    if (huge) madvise(chunk, bytes, MADV_HUGEPAGE);  // Only a hint.
    return chunk;
  };
  // Pages cost nothing until they are touched, and large chunks let later requests reuse touched ones.
  return {acquire, [](void* chunk, std::size_t /*bytes*/) { std::free(chunk); }, 16, std::size_t{512} << 10U};
}

Executor::Executor(int threads, Tuning tuning, ChunkSource chunks) : tuning_(tuning), arena_(std::move(chunks)) {
  set_threads(threads);
}

void Executor::set_threads(int threads) { threads_ = threads > 0 ? threads : omp_get_max_threads(); }

int Executor::lanes_for(Index work) const {
  return static_cast<int>(std::clamp<Index>(work / tuning_.work_per_thread, 1, threads_));
}

int Executor::throttled(int lanes) const {
  if (lanes > 1 && tuning_.throttles) lanes = Throttle::of_process().allowed(lanes, Throttle::Clock::now());
  return affordable_threads(lanes);
}

void Executor::count_primitive(const char* name, Index launches, std::size_t bytes) {
  counters_.launches += launches;
  if (tracer_ != nullptr) tracer_->primitive(name, launches, bytes);
}

void Executor::push_range(const char* name) {
  if (tracer_ != nullptr) tracer_->push_range(name);
}

void Executor::pop_range() noexcept {
  if (tracer_ != nullptr) tracer_->pop_range();
}

void Executor::wait() {
  ++counters_.host_waits;
  if (tracer_ != nullptr) tracer_->host_wait();
}

void Executor::run_teams(const LaunchTrace& launch, const std::function<void(Team&, int)>& body) {
  ++counters_.launches;
  const int count = launch.teams;
  const Shape& shape = launch.shape;
  // Teams of one lane need no barriers or atomics, so they are preferred when they keep as many threads busy.
  const bool separate = std::min(count, threads_) >= lanes_for(shape.work);
  const int lanes = tracer_ != nullptr ? 1 : separate ? std::min(count, threads_) : lanes_for(shape.work);
  const TallyTable layout(shape, tuning_.dense_tally_keys / lanes);
  const Buffer<std::byte> tables(*this, static_cast<Index>(layout.bytes()) * lanes);
  Barrier barrier;
  std::atomic<int> next_team = 0;

  const auto run_lane = [&](int rank, int size) {
    TallyTable table = layout;
    table.attach(tables.data() + layout.bytes() * rank);
    Team team = separate ? Team(0, 1, nullptr, table, tracer_) : Team(rank, size, &barrier, table, tracer_);
    if (tracer_ != nullptr) {
      tracer_->begin_launch(launch);
      for (int index = 0; index < count; ++index) {
        body(team, index);
        tracer_->end_team();
      }
      tracer_->end_launch();
    } else if (separate) {
      for (int index = next_team++; index < count; index = next_team++) body(team, index);
    } else {
      for (int index = 0; index < count; ++index) body(team, index);
    }
    if (team.leader()) std::atomic_ref(counters_.grid_barriers) += team.counters().grid_barriers;
    std::atomic_ref(counters_.rows) += team.counters().rows;
    std::atomic_ref(counters_.entries) += team.counters().entries;
    return Throttle::Duration(team.counters().barrier_nanoseconds);
  };

  // The tables are those of all lanes, so that the peak of memory does not depend on other processes.
  const int used_lanes = throttled(lanes);
  // One lane stays out of OpenMP altogether, which makes it safe in a forked child.
  if (used_lanes == 1) return static_cast<void>(run_lane(0, 1));
  const Throttle::Clock::time_point start = Throttle::Clock::now();
  Throttle::Duration::rep stalled = 0;
  Throttle::Duration::rep busy = 0;
#pragma omp parallel num_threads(used_lanes) reduction(max : stalled) reduction(+ : busy)
  {
    const DefaultFloatEnvironment arithmetic;  // The threads may be those of the host program.
    const Throttle::Duration before = Throttle::thread_time();
    // OpenMP may grant fewer threads than were asked for.
    const Throttle::Duration waited = run_lane(omp_get_thread_num(), omp_get_num_threads());
    const Throttle::Duration taken = Throttle::Clock::now() - start;
    stalled = (taken - (Throttle::thread_time() - before)).count();
    busy = (taken - waited).count();
  }
  const Throttle::Clock::time_point end = Throttle::Clock::now();
  counters_.parallel_nanoseconds += Throttle::Duration(end - start).count();
  counters_.barrier_nanoseconds += Throttle::Duration(end - start).count() - busy / used_lanes;
  if (tuning_.throttles) Throttle::of_process().note(used_lanes, start, end, Throttle::Duration(stalled));
}

void Executor::run_primitive(int lanes, const std::function<void(int threads)>& body) {
  const int threads = throttled(lanes);
  if (threads == 1) return body(1);
  const Throttle::Clock::time_point start = Throttle::Clock::now();
  body(threads);
  counters_.parallel_nanoseconds += Throttle::Duration(Throttle::Clock::now() - start).count();
}

void Executor::copy_bytes(void* to, const void* from, std::size_t bytes) {
  each_block_of(bytes, [=](std::size_t begin, std::size_t size) {
    std::memcpy(static_cast<std::byte*>(to) + begin, static_cast<const std::byte*>(from) + begin, size);
  });
}

void Executor::each_block_of(std::size_t bytes, const std::function<void(std::size_t, std::size_t)>& body) {
  constexpr std::size_t kBlock = std::size_t{1} << 18U;
  run_primitive(bytes <= kBlock ? 1 : threads_, [&](int threads) {
    if (threads == 1) return body(0, bytes);
#pragma omp parallel for num_threads(threads) schedule(static)
    for (std::size_t begin = 0; begin < bytes; begin += kBlock) body(begin, std::min(kBlock, bytes - begin));
  });
}

void Executor::upload(void* to, const void* host, std::size_t bytes) {
  if (bytes > kLargestStagedTransfer) wait();
  copy_bytes(to, host, bytes);
}

void Executor::download(void* host, const void* from, std::size_t bytes) {
  wait();
  copy_bytes(host, from, bytes);
}

void Executor::copy(void* to, const void* from, std::size_t bytes) {
  count_primitive("copy", 1, 2 * bytes);
  copy_bytes(to, from, bytes);
}

void Executor::set_bytes(void* to, unsigned char value, std::size_t bytes) {
  count_primitive("fill", 1, bytes);
  each_block_of(bytes, [=](std::size_t begin, std::size_t size) {
    std::memset(static_cast<std::byte*>(to) + begin, value, size);
  });
}

void Executor::exclusive_scan(std::int32_t* values, Index count) {
  count_primitive("scan", kScanLaunches, 2 * count * sizeof(*values));
  run_primitive(lanes_for(count / kStreamedElementsPerWork),
                [&](int threads) { scan_in_place(values, count, threads); });
}

void Executor::exclusive_scan(std::int64_t* values, Index count) {
  count_primitive("scan", kScanLaunches, 2 * count * sizeof(*values));
  run_primitive(lanes_for(count / kStreamedElementsPerWork),
                [&](int threads) { scan_in_place(values, count, threads); });
}

void Executor::sort(std::uint64_t* keys, std::int64_t* values, Index count, int key_bits) {
  const std::size_t bytes = count * (sizeof(*keys) + (values == nullptr ? 0 : sizeof(*values)));
  count_primitive("sort", sort_launches(count, key_bits, values != nullptr), 2 * bytes * divide_up(key_bits, 8));
  const Buffer<std::uint64_t> spare_keys(*this, count);
  const Buffer<std::int64_t> spare_values(*this, values == nullptr ? 0 : count);
  run_primitive(lanes_for(count / kStreamedElementsPerWork), [&](int threads) {
    radix_sort({keys, values}, {spare_keys.data(), spare_values.data()}, count, key_bits, threads);
  });
}

}  // namespace kerf::cpu
