// The lanes that share one item on a GPU. exec/cpu/team.hpp states the contract.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "gpu/plan.hpp"
#include "gpu/tables.hpp"
#include "gpu/warp.hpp"

namespace kerf::gpu {

// A thread, a tile of a warp's lanes, a warp or a block. The size is a run-time value, the same throughout a warp, so
// that a kernel holds one copy of each body.
class Group {
 public:
  static constexpr int kScratchSums = 256;

  KERF_DEVICE Group(const Plan& plan, int size) : plan_(plan), size_(size) {}

  [[nodiscard]] KERF_DEVICE int rank() const { return hw::thread() & (size_ - 1); }
  [[nodiscard]] KERF_DEVICE int size() const { return size_; }
  [[nodiscard]] KERF_DEVICE bool leader() const { return rank() == 0; }

  KERF_DEVICE void sync(int site = __builtin_LINE()) const {
    if (is_block()) {
      hw::block_sync(site);
    } else if (!is_thread()) {
      hw::warp_sync(tile_of(size_), site);
    }
  }

  template <class I, class Body>
  KERF_DEVICE void each(I begin, I end, Body&& body) const {
    KERF_ROLLED
    for (I i = begin + static_cast<I>(rank()); i < end; i += static_cast<I>(size_)) body(i);
  }

  // Fetching is free of branches, so all its loads are in flight at once. The batch is shifted down and never indexed
  // by a variable, which keeps it in registers with one copy of the body.
  template <class I, class Fetch, class Body>
  KERF_DEVICE void each(I begin, I end, Fetch&& fetch, Body&& body) const {
    const auto stride = static_cast<I>(size_);
    KERF_ROLLED
    for (I i = begin + static_cast<I>(rank()); i < end;) {
      decltype(fetch(i)) batch[kFetchBatch];
      KERF_UNROLLED
      for (int j = 0; j < kFetchBatch; ++j) batch[j] = fetch(i + j * stride < end ? i + j * stride : i);
      const I last = lesser<I>(i + kFetchBatch * stride, end);
      KERF_ROLLED
      for (; i < last; i += stride) {
        body(batch[0]);
        KERF_UNROLLED
        for (int j = 1; j < kFetchBatch; ++j) batch[j - 1] = batch[j];
      }
    }
  }

  // A repeated item changes no maximum, so the batch needs no loop of its own.
  template <class I, class Fetch>
  KERF_DEVICE auto max_of(I begin, I end, Fetch&& fetch) const {
    const auto stride = static_cast<I>(size_);
    decltype(fetch(begin)) most = 0;
    KERF_ROLLED
    for (I i = begin + static_cast<I>(rank()); i < end; i += kFetchBatch * stride) {
      KERF_UNROLLED
      for (int j = 0; j < kFetchBatch; ++j) most = greater(most, fetch(lesser<I>(i + j * stride, end - 1)));
    }
    return max(most);
  }

  template <class T>
  KERF_DEVICE T sum(T value) const {
    return reduce<Reduction::kSum>(value);
  }
  template <class T>
  KERF_DEVICE T max(T value) const {
    return reduce<Reduction::kMax>(value);
  }
  template <class T>
  KERF_DEVICE T min(T value) const {
    return reduce<Reduction::kMin>(value);
  }

  template <class T>
  KERF_DEVICE Scanned<T> scan(T value) const {
    if (is_thread()) return {0, value};
    const int tile = lesser(size_, hw::warp_size());
    const T inclusive = tile_inclusive_sum(value, tile);
    if (!is_block()) return {inclusive - value, hw::shuffle(tile_of(tile), inclusive, lane_in_warp() | (tile - 1))};
    const T of_warp = gather_from_warps(inclusive, hw::warp_size() - 1);
    return {inclusive - value + warp_reduce<Reduction::kSum>(lane_in_warp() < warp_in_block() ? of_warp : T{0}),
            warp_reduce<Reduction::kSum>(lane_in_warp() < warps_in_block() ? of_warp : T{0})};
  }
  template <class T>
  KERF_DEVICE T exclusive_sum(T value) const {
    return scan(value).before;
  }

  template <class T>
  KERF_DEVICE T broadcast(T leaders_value) const {
    if (is_thread()) return leaders_value;
    if (is_block()) return hw::shuffle(hw::whole_warp(), gather_from_warps(leaders_value, 0), 0);
    return hw::shuffle(tile_of(size_), leaders_value, lane_in_warp() & -size_);
  }

  [[nodiscard]] KERF_DEVICE bool any(bool value, int site = __builtin_LINE()) const {
    if (is_thread()) return value;
    return is_block() ? hw::block_any(value, site) : hw::ballot(tile_of(size_), value) != 0;
  }

  template <class T>
  KERF_DEVICE T atomic_add(T& target, std::type_identity_t<T> value) const {
    if (!is_thread()) return hw::atomic_add(target, value);
    const T old = target;
    target = old + value;
    return old;
  }
  template <class T>
  KERF_DEVICE void atomic_max(T& target, std::type_identity_t<T> value) const {
    if (is_thread()) {
      target = greater(target, value);
    } else {
      hw::atomic_max(target, value);
    }
  }

  [[nodiscard]] KERF_DEVICE Span<Sum> scratch() const {
    hw::expect(size_ >= hw::warp_size(), "a row's group has no scratch");
    return {reinterpret_cast<Sum*>(shared_table()), kScratchSums};
  }

  // `feed` and `visit` are each called from one place, whichever table is in use.
  template <class W, class Feed, class Visit>
  KERF_DEVICE Vertex tally(Index bound, Feed&& feed, Visit&& visit) const {
    hw::expect(bound <= plan_.longest_row, "a tally's bound is above the shape's longest row");
    typename ThreadTable<W>::Overflow overflow;
    ThreadTable<W> own(overflow);
    const OpenTable open = is_thread() ? OpenTable{} : open_table<W>(bound);

    feed([&](Vertex key, W weight) {
      hw::expect(key >= 0 && key < plan_.key_range, "a tally's key is outside the shape's range");
      hw::expect(weight >= 0, "a tally's weight is negative");
      if (weight == 0) return;
      if (is_thread()) {
        own.add(key, weight);
      } else {
        add_to_table(open, key, weight);
      }
    });

    const GroupTable<W> table(memory_of(open), open.layout);
    const Scanned<Vertex> places = is_thread() ? Scanned<Vertex>{0, own.size()} : count_keys(table, open.layout.slots);
    Vertex place = places.before;
    each(0U, is_thread() ? static_cast<std::uint32_t>(own.size()) : open.layout.slots, [&](std::uint32_t slot) {
      Vertex key = kNone;
      W total = 0;
      if (is_thread()) {
        own.take(static_cast<int>(slot), key, total);
      } else {
        key = table.key(slot);
        total = table.sum(slot);
      }
      if (total != 0) visit(key, total, place++);
    });

    sync();
    if (leader()) open.lease.unlock();
    return places.total;
  }

  KERF_DEVICE static void note_chain(Index /*loads*/) {}
  KERF_DEVICE static void note_move(bool /*begins*/) {}
  KERF_DEVICE static void note_undo() {}

 private:
  // A block's table is those of its warps, joined. A tile has its lanes' share of its warp's.
  struct Tables {
    alignas(Sum) std::byte bytes[kMaxWarpsPerBlock * kMaxWarpTableBytes];
  };
  static_assert(kScratchSums * sizeof(Sum) <= kMaxWarpTableBytes);

  struct WarpValues {
    std::uint64_t of_warp[kMaxWarpsPerBlock];
  };

  struct OpenTable {
    TableLayout layout = {0, true, true};
    HubLease lease;  // Of no units for a table in shared memory.
  };

  [[nodiscard]] KERF_DEVICE bool is_thread() const { return size_ == 1; }
  [[nodiscard]] KERF_DEVICE bool is_block() const { return size_ > hw::warp_size(); }
  [[nodiscard]] KERF_DEVICE bool is_tile() const { return size_ < hw::warp_size(); }
  [[nodiscard]] KERF_DEVICE int first_warp() const { return is_block() ? 0 : warp_in_block(); }

  // Gives lane i of every warp what lane `from` of warp i holds; lanes past the last warp get a repeat.
  template <class T>
  KERF_DEVICE T gather_from_warps(T value, int from) const {
    WarpValues& values = hw::shared<WarpValues>();
    if (lane_in_warp() == from) values.of_warp[warp_in_block()] = static_cast<std::uint64_t>(value);
    hw::block_sync(__LINE__);
    value = static_cast<T>(values.of_warp[lane_in_warp() & (warps_in_block() - 1)]);
    hw::block_sync(__LINE__);
    return value;
  }

  template <Reduction kKind, class T>
  KERF_DEVICE T reduce(T value) const {
    if (is_thread()) return value;
    if (is_tile()) return tile_reduce<kKind>(value, size_);
    value = warp_reduce<kKind>(value);
    if (!is_block()) return value;
    value = gather_from_warps(value, 0);
    return warp_reduce<kKind>(kKind == Reduction::kSum && lane_in_warp() >= warps_in_block() ? T{0} : value);
  }

  [[nodiscard]] KERF_DEVICE std::byte* shared_table() const {
    const int in_warp = (lane_in_warp() & -size_) * plan_.lane_table_bytes;
    return &hw::shared<Tables>().bytes[first_warp() * kMaxWarpTableBytes + in_warp];
  }

  [[nodiscard]] KERF_DEVICE std::byte* memory_of(const OpenTable& open) const {
    return open.layout.shared ? shared_table() : open.lease.memory(plan_.hubs);
  }

  // Finds room for a table, and clears it.
  template <class W>
  KERF_DEVICE OpenTable open_table(Index bound) const {
    const int shared_bytes = plan_.warp_table_bytes * (is_block() ? warps_in_block() : 1);
    OpenTable open{is_tile() ? lay_out_tile_table(bound, plan_.key_range, sizeof(W), size_ * plan_.lane_table_bytes)
                             : lay_out_table(bound, plan_.key_range, sizeof(W), shared_bytes),
                   {}};
    if (open.layout.shared) {
      hw::reached(open.layout.direct ? Path::kSharedDirectTable : Path::kSharedHashTable);
    } else {
      hw::reached(open.layout.direct ? Path::kGlobalDirectTable : Path::kGlobalHashTable);
      open.lease = HubLease(plan_.hubs, open.layout.bytes(sizeof(W)), first_warp() * hw::blocks() + hw::block());
      if (leader()) open.lease.lock();
    }
    sync();
    const GroupTable<W> table(memory_of(open), open.layout);
    each(0U, open.layout.slots, [&](std::uint32_t slot) { table.clear(slot); });
    sync();
    return open;
  }

  // Two branches, so that the compiler knows the kind of memory in each.
  template <class W>
  KERF_DEVICE void add_to_table(const OpenTable& open, Vertex key, W weight) const {
    if (open.layout.shared) {
      const GroupTable<W> table(shared_table(), open.layout);
      add_in_shared(table.sum(table.claim(key)), weight);
    } else {
      const GroupTable<W> table(open.lease.memory(plan_.hubs), open.layout);
      hw::atomic_add(table.sum(table.claim(key)), weight);
    }
  }

  template <class W>
  KERF_DEVICE Scanned<Vertex> count_keys(const GroupTable<W>& table, std::uint32_t slots) const {
    sync();
    Vertex mine = 0;
    each(0U, slots, [&](std::uint32_t slot) { mine += table.sum(slot) != 0 ? 1 : 0; });
    return scan(mine);
  }

  const Plan& plan_;
  int size_;
};

}  // namespace kerf::gpu
