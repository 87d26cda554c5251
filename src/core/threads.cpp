#include "core/threads.hpp"

#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <cstdlib>
#include <mutex>
#include <string_view>
#include <vector>

namespace kerf {
namespace {

using ThreadClock = std::chrono::steady_clock;

// What glibc's malloc reserves for each thread that calls it.
constexpr std::size_t kMallocArenaBytes = std::size_t{64} << 20U;
constexpr auto kTrialLasts = std::chrono::seconds(1);

bool has_memory_limit() {
  return std::ranges::any_of(std::initializer_list<int>{RLIMIT_AS, RLIMIT_DATA}, [](int resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  });
}

// As OpenMP reads it: a number, then B, K, M or G, by default K. 0 if it is not set.
std::size_t stack_bytes_in(const char* variable) {
  const char* const text = std::getenv(variable);
  if (text == nullptr) return 0;
  char* unit = nullptr;
  const std::size_t number = std::strtoull(text, &unit, 10);
  while (*unit == ' ') ++unit;
  const std::size_t power = std::string_view("BKMG").find(static_cast<char>(std::toupper(*unit)));
  return number << (power == std::string_view::npos ? 10 : 10 * power);
}

// Starts up to `count` threads as large as OpenMP's, all alive at once, and returns how many it got.
int try_threads(int count, std::size_t more_bytes) {
  std::vector<pthread_t> started;
  started.reserve(count);
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0) return 0;
  std::size_t bytes = 0;
  pthread_attr_getstacksize(&attributes, &bytes);
  bytes = std::max({bytes, stack_bytes_in("OMP_STACKSIZE"), stack_bytes_in("GOMP_STACKSIZE")});
  pthread_attr_setstacksize(&attributes, bytes + more_bytes);
  const auto pass_gate = [](void* gate) -> void* {
    const std::scoped_lock pass(*static_cast<std::mutex*>(gate));
    return nullptr;
  };
  std::mutex gate;
  std::unique_lock closed(gate);
  for (pthread_t thread{};
       std::ssize(started) < count && pthread_create(&thread, &attributes, pass_gate, &gate) == 0;) {
    started.push_back(thread);
  }
  closed.unlock();
  for (const pthread_t thread : started) pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return static_cast<int>(started.size());
}

}  // namespace

int affordable_threads(int wanted) {
  if (wanted <= 1) return 1;
  // libgomp keeps the threads of a calling thread's latest region, and ends those that a smaller region leaves idle.
  thread_local struct {
    ThreadClock::time_point expiry;
    bool is_limited = false;
    bool has_failed = false;
    int proven = 1;
  } trial;
  const ThreadClock::time_point now = ThreadClock::now();
  if (now >= trial.expiry) trial = {.expiry = now + kTrialLasts, .is_limited = has_memory_limit()};
  if (wanted > trial.proven && !trial.has_failed) {
    // Taking half of what there is leaves the rest for the graph and for the host program.
    const int more = wanted - trial.proven;
    const int granted = try_threads(2 * more, trial.is_limited ? kMallocArenaBytes : 0) / 2;
    trial.has_failed = granted < more;
    trial.proven += granted;
  }
  const int threads = std::min(wanted, trial.proven);
  // Under a limit, the room that ended threads leave may be gone by the next region.
  if (trial.is_limited && threads < trial.proven) {
    trial.proven = threads;
    trial.has_failed = false;
  }
  return threads;
}

}  // namespace kerf
