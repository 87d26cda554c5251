// How one launch is laid out on a device. Decided on the host, and read by the kernel from constant memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "exec/device.hpp"
#include "exec/gpu/tuning.hpp"

namespace kerf::gpu {

// Global memory for the tables that outgrow shared memory, in units that groups lock while they use them.
struct HubScratch {
  int units = 0;  // At most kMaxHubUnits.
  int unit_bytes = 0;
  std::byte* memory = nullptr;

  [[nodiscard]] Index bytes() const { return Index{units} * unit_bytes; }
};

// Keeps the barriers of two teams out of one cache line.
inline constexpr int kBarrierStride = 32;

struct Plan {
  int blocks = 1;
  int block_size = 0;
  int teams = 1;
  int team_blocks = 1;       // Consecutive blocks form a team. Teams of one block may play several in turn.
  bool cooperative = false;  // Whether blocks may wait for each other.
  std::uint32_t* team_barriers = nullptr;  // For several cooperative teams: kBarrierStride words each.

  bool has_block_rows = false;
  int thread_row = 0;
  int entries_per_pick = 0;
  int tile_entries = 0;  // Per lane. Even if all are different keys, they fit its table.
  int warp_row = 0;
  int queued_rows = 0;

  Vertex key_range = 0;
  Index longest_row = 0;
  int warp_table_bytes = 0;
  int lane_table_bytes = 0;
  int private_total_bytes = 0;
  HubScratch hubs;

  std::int64_t* grid_barriers = nullptr;

  [[nodiscard]] KERF_ANYWHERE bool has_team_barriers() const { return cooperative && teams > 1; }
};

// What a device allows one kernel.
struct Capacity {
  int warp_size = 0;
  int resident_blocks = 0;  // That can wait for each other; 1 without cooperative launch.
  int grid_blocks = 0;      // That an ordinary launch should not exceed.
};

// Throws Failure (kBadArgument) if a threshold is out of its range.
void validate(const Tuning& tuning);

// Leaves the pointers null.
Plan plan_teams(int teams, const Shape& shape, const Tuning& tuning, const Capacity& capacity);
Plan plan_step(const Shape& shape, const Tuning& tuning, const Capacity& capacity);
Plan plan_for_each(Index count, const Tuning& tuning, const Capacity& capacity);

// How `each_row` deals its items to the warps of a team.
struct RowLayout {
  int run_bits;  // Warps take runs of 2^run_bits consecutive items in turn.
  bool spread;   // Whether consecutive runs go to different blocks.
};

KERF_ANYWHERE inline RowLayout lay_out_rows(const Plan& plan, std::uint32_t count, int warps, int warp_size) {
  // Runs are short if that gives every warp some, and where there are hubs, which tend to have neighbouring ids.
  const int longest_run = plan.has_block_rows ? greater(warp_size / 4, 1) : warp_size;
  int run_bits = 0;
  KERF_ROLLED
  while (1 << run_bits < longest_run && static_cast<std::uint32_t>(warps) << run_bits < count) ++run_bits;
  return {run_bits, plan.has_block_rows || count < static_cast<std::uint32_t>(warps * warp_size)};
}

// The longest row that one lane takes alone. A warp that has picked few rows finishes sooner if it shares short ones.
KERF_ANYWHERE inline int longest_thread_row(const Plan& plan, int picked_rows) {
  return lesser(plan.thread_row, greater(picked_rows * plan.entries_per_pick / 4, kFetchBatch));
}

// The fewest lanes of a warp that may share a row.
KERF_ANYWHERE inline int lanes_for_row(const Plan& plan, Index length, int warp_size) {
  constexpr int kMostTiles = 8;
  const auto entries = static_cast<int>(lesser<Index>(length, Index{plan.tile_entries + 1} * warp_size));
  int lanes = greater(warp_size / kMostTiles, 2);
  while (lanes < warp_size && lanes * plan.tile_entries < entries) lanes *= 2;
  return lanes;
}

// The table of one tally: `slots` sums, followed by as many keys unless it is indexed by key.
struct TableLayout {
  std::uint32_t slots;
  bool direct;
  bool shared;

  [[nodiscard]] KERF_ANYWHERE Index bytes(int sum_bytes) const {
    return Index{slots} * (sum_bytes + (direct ? 0 : int{sizeof(Vertex)}));
  }
};

// Hash tables are at most half full, or three quarters where that keeps them in shared memory. A table is cleared and
// swept whole, so it is indexed by key only if that makes it no longer, or makes it fit.
KERF_ANYWHERE inline TableLayout lay_out_table(Index bound, Vertex key_range, int sum_bytes, int shared_bytes) {
  const auto range = static_cast<std::uint32_t>(key_range);
  const auto keys = static_cast<std::uint32_t>(lesser<Index>(bound, key_range));
  const std::uint32_t wanted = greater(2 * keys, 32U);
  const auto room = static_cast<std::uint32_t>(shared_bytes / (sum_bytes + int{sizeof(Vertex)}));
  const bool hash_fits = keys + keys / 3 < room;
  const bool direct_fits = key_range <= shared_bytes / sum_bytes;
  if (direct_fits && (range <= wanted || !hash_fits)) return {range, true, true};
  if (hash_fits) return {lesser(wanted, room), false, true};
  return {lesser(range, wanted), range <= wanted, false};
}

// A tile's table is always in shared memory, however full that makes it.
KERF_ANYWHERE inline TableLayout lay_out_tile_table(Index bound, Vertex key_range, int sum_bytes, int shared_bytes) {
  const int hashed = lesser(2 * static_cast<int>(bound) + 1, shared_bytes / (sum_bytes + int{sizeof(Vertex)}));
  return {static_cast<std::uint32_t>(lesser(key_range, hashed)), key_range <= hashed, true};
}

}  // namespace kerf::gpu
