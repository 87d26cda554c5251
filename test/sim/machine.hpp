// The simulated device's processor. Every lane is a fiber, and lanes run one at a time in a seeded random order, each
// until its next barrier, collective or, now and then, atomic. Only barriers order memory for ThreadSanitizer.
//
// A fault ends the process with a message. There is one machine per process, for one thread at a time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "core/portable.hpp"
#include "gpu/path.hpp"

namespace kerf::sim::machine {

using Mask = std::uint32_t;

inline constexpr std::size_t kSharedBytes = std::size_t{48} << 10U;
inline constexpr unsigned char kPoison = 0xA5;

struct Allocation {
  const std::byte* begin;
  const std::byte* end;
};

struct Grid {
  const char* name;
  int blocks;
  int block_size;
  int warp_size;
  bool cooperative;
  std::uint32_t seed;
  std::span<const Allocation> memory;  // By address.
};

// Returns when every lane has run `kernel`.
void run(const Grid& grid, const std::function<void()>& kernel);

[[noreturn]] void fault(const char* message);

// How often each path was taken since the process began or the counts were cleared.
using PathCounts = std::array<std::int64_t, static_cast<std::size_t>(gpu::Path::kCount)>;
PathCounts& path_counts();

// The rest is for lanes.

// Constant while a kernel runs on a lane.
[[gnu::const]] int thread();
[[gnu::const]] int block();
[[gnu::const]] int block_size();
[[gnu::const]] int blocks();
[[gnu::const]] int warp_size();
[[gnu::const]] Mask whole_warp();
// The block's instance of the object that `key` stands for.
[[gnu::const]] void* shared(const void* key, std::size_t bytes);

// Of consecutive lanes.
void warp_sync(Mask lanes, int site);
void block_sync(int site);
bool block_any(bool value, int site);
void grid_sync(int site);
// Orders what came before a release before what follows a later acquire of the same token.
void release(const void* token);
void acquire(const void* token);

enum class Collective { kShuffle, kBallot, kSum, kMax, kMin };
std::int64_t collect(Collective kind, Mask lanes, std::int64_t value, int from = 0);
Mask peers(const void* address);
// Lets other lanes run, for a lane that waits in a loop.
void pause();
bool try_lock(int number);
void unlock(int number);

void check_access(const void* data, Index size, Index index, std::size_t element_bytes);
void before_atomic(const void* address);
void reached(gpu::Path path);
void expect(bool condition, const char* message);

}  // namespace kerf::sim::machine
