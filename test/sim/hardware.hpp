// The simulated counterpart of gpu/hardware.cuh.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "core/span.hpp"
#include "sim/machine.hpp"

#define KERF_KERNEL(registers)
#define KERF_KERNEL_PARAMETER
#define KERF_UNROLLED

namespace kerf::gpu {

namespace machine = sim::machine;

struct CheckedAccess {
  template <class T>
  static void check(const T* data, Index size, Index index) {
    machine::check_access(data, size, index, sizeof(T));
  }
};

template <class T>
using Span = BasicSpan<T, CheckedAccess>;

namespace hw {

using machine::acquire;
using machine::block;
using machine::block_any;
using machine::block_size;
using machine::block_sync;
using machine::blocks;
using machine::expect;
using machine::grid_sync;
using machine::Mask;
using machine::pause;
using machine::peers;
using machine::reached;
using machine::release;
using machine::thread;
using machine::try_lock;
using machine::unlock;
using machine::warp_size;
using machine::warp_sync;
using machine::whole_warp;

inline void spin() { pause(); }

template <class T>
T& shared() {
  static char key = 0;
  return *static_cast<T*>(machine::shared(&key, sizeof(T)));
}

inline Mask ballot(Mask lanes, bool value) {
  return static_cast<Mask>(machine::collect(machine::Collective::kBallot, lanes, value ? 1 : 0));
}
template <class T>
T shuffle(Mask lanes, T value, int from) {
  static_assert(std::is_integral_v<T>, "collectives take integers");
  return static_cast<T>(machine::collect(machine::Collective::kShuffle, lanes, static_cast<std::int64_t>(value), from));
}
inline int count_lanes(Mask lanes) { return std::popcount(lanes); }
inline int first_lane(Mask lanes) { return std::countr_zero(lanes); }

// One of the two builds takes the paths of the GPUs before sm_80.
#ifdef __SANITIZE_THREAD__
inline constexpr bool kReducesWords = false;
#else
inline constexpr bool kReducesWords = true;
#endif
template <class T>
T warp_sum(T value) {
  return static_cast<T>(machine::collect(machine::Collective::kSum, whole_warp(), value));
}
template <class T>
T warp_max(T value) {
  return static_cast<T>(machine::collect(machine::Collective::kMax, whole_warp(), value));
}
template <class T>
T warp_min(T value) {
  return static_cast<T>(machine::collect(machine::Collective::kMin, whole_warp(), value));
}

template <class T>
T* atomic_at(T& target) {
  static_assert(std::is_integral_v<T> && sizeof(T) >= 4, "atomics take 32- and 64-bit integers");
  machine::before_atomic(&target);
  return &target;
}

template <class T>
T load(T& source) {
  return __atomic_load_n(&source, __ATOMIC_RELAXED);
}
template <class T>
void store(T& target, T value) {
  __atomic_store_n(&target, value, __ATOMIC_RELAXED);
}
template <class T>
T atomic_add(T& target, T value) {
  return __atomic_fetch_add(atomic_at(target), value, __ATOMIC_RELAXED);
}
// No other lane runs between the load and the store.
template <class T>
void atomic_max(T& target, T value) {
  store(target, greater(load(*atomic_at(target)), value));
}
template <class T>
void atomic_min(T& target, T value) {
  store(target, lesser(load(*atomic_at(target)), value));
}
template <class T>
T exchange(T& target, T value) {
  return __atomic_exchange_n(atomic_at(target), value, __ATOMIC_RELAXED);
}
template <class T>
T compare_exchange(T& target, T expected, T value) {
  __atomic_compare_exchange_n(atomic_at(target), &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

}  // namespace hw
}  // namespace kerf::gpu
