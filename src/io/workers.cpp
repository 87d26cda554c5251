#include "io/workers.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>

#include "core/failure.hpp"
#include "core/float_environment.hpp"
#include "core/threads.hpp"

namespace kerf::io {
namespace {

int usable_threads([[maybe_unused]] int asked) {
#ifdef _OPENMP
  // Threads beyond a few per core only cost memory.
  return asked > 0 ? std::min(asked, 4 * omp_get_num_procs()) : omp_get_max_threads();
#else
  return 1;  // The fuzzers are built without OpenMP.
#endif
}

}  // namespace

Workers::Workers(Hooks hooks) : hooks_(std::move(hooks)), threads_(usable_threads(hooks_.threads)) {}

void Workers::each(Index count, const std::function<void(Index)>& body) {
  const double from = done_;
  const auto caller = std::this_thread::get_id();
  std::atomic<Index> next = 0;
  std::atomic<Index> failed_at = count;
  std::exception_ptr failure;
  std::mutex failure_lock;

  const auto work = [&] {
    const DefaultFloatEnvironment arithmetic;
    for (Index i = next++; i < failed_at; i = next++) {
      try {
        body(i);
        if (std::this_thread::get_id() == caller) {
          report(from + (aim_ - from) * (static_cast<double>(i) / static_cast<double>(count)));
        }
      } catch (...) {
        const std::scoped_lock hold(failure_lock);
        if (i < failed_at) {
          failed_at = i;
          failure = std::current_exception();
        }
      }
    }
  };
  const int threads = count <= 1 ? 1 : affordable_threads(threads_);
  // One thread must stay out of OpenMP, which hangs in a forked child.
  if (threads == 1) {
    work();
  } else {
#pragma omp parallel num_threads(threads)
    work();
  }
  if (failure) std::rethrow_exception(failure);
  report(aim_);
}

void Workers::each_block(Index count, const std::function<void(Index, Index)>& body) {
  constexpr Index kSmallestBlock = 4096;
  constexpr Index kMostBlocks = 1024;
  const Index block = std::max(kSmallestBlock, divide_up(count, kMostBlocks));
  each(divide_up(count, block), [&](Index i) { body(i * block, std::min(count, (i + 1) * block)); });
}

void Workers::report(double fraction) {
  done_ = std::max(done_, fraction);
  if (hooks_.progress && !hooks_.progress(done_)) throw Failure(Cause::kCancelled, "cancelled");
}

void Workers::warn(const Message& message) const {
  if (hooks_.warn) hooks_.warn(message);
}

}  // namespace kerf::io
