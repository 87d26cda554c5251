// Deals rows to threads, tiles, warps and blocks, each by its own length.
#pragma once

#include <cstdint>

#include "exec/device.hpp"
#include "gpu/plan.hpp"
#include "gpu/warp.hpp"

namespace kerf::gpu {

// A block's place in its team.
struct TeamBlock {
  int index;
  int count;

  [[nodiscard]] KERF_DEVICE int warps() const { return count * warps_in_block(); }
  [[nodiscard]] KERF_DEVICE int lanes() const { return count * hw::block_size(); }
  // Two numberings of the team's warps. The first keeps neighbours in one block's cache; the second spreads them.
  [[nodiscard]] KERF_DEVICE int packed_warp() const { return index * warps_in_block() + warp_in_block(); }
  [[nodiscard]] KERF_DEVICE int spread_warp() const { return warp_in_block() * count + index; }
};

// A row and the size of its group. The id is kNone for a lane that sits out.
struct RowTask {
  static constexpr int kFinishes = 0;  // As `lanes`: the row's body has run.

  Vertex id;
  int lanes;
};

// Every lane can add one more row before its warp learns that the queue is full.
struct RowQueue {
  int length;
  Vertex ids[kMaxQueuedRows + kMaxBlockSize];
};

// A warp picks one item per lane. Its lanes take the short rows, then its tiles take the medium ones, as many
// at a time as fit, and it picks again. Long rows go to the block's queue. Warps meet to share those only when all have
// run out of items or found the queue full, so that no warp waits for another in between.
template <bool kHasFinish>
class RowScheduler {
 public:
  KERF_DEVICE RowScheduler(const Plan& plan, TeamBlock block, Vertex count)
      : plan_(plan), count_(greater(count, 0)), stride_(block.lanes()) {
    const auto [run_bits, spread] = lay_out_rows(plan, count_, block.warps(), hw::warp_size());
    const int lane = lane_in_warp();
    first_ = (spread ? block.spread_warp() : block.packed_warp()) << run_bits;
    offset_ = ((lane >> run_bits) * block.warps() << run_bits) + (lane & ((1 << run_bits) - 1));

    if (plan.has_block_rows) {
      if (hw::thread() == 0) queue().length = 0;
      hw::block_sync(__LINE__);
    }
  }

  // False once the block has no more rows.
  template <class Pick>
  KERF_DEVICE bool next(Pick& pick, RowTask& task) {
    if (warp_rows_ != 0) {
      task = deal_to_tiles();
    } else if (kHasFinish && is_unfinished_) {
      hw::warp_sync(hw::whole_warp(), __LINE__);
      task = {picked_, RowTask::kFinishes};
      is_unfinished_ = false;
    } else if (unshared_ > 0) {
      task = {take_from_queue(), hw::block_size()};
      picked_ = hw::thread() == 0 ? task.id : kNone;
      is_unfinished_ = true;
    } else if (first_ < count_ && !queue_full_) {
      const std::uint32_t item = first_ + offset_;
      first_ += stride_;
      task = {sort_out(item < count_ ? pick(static_cast<Vertex>(item)) : Row{}), 1};
    } else {
      task = {kNone, 1};
      return plan_.has_block_rows && meet();
    }
    return true;
  }

 private:
  KERF_DEVICE static RowQueue& queue() { return hw::shared<RowQueue>(); }

  // Returns the row's id if this lane should take it alone.
  KERF_DEVICE Vertex sort_out(Row row) {
    const bool has_body = row.id != kNone && (!kHasFinish || row.length != Row::kOnlyFinish);
    const int picks = hw::count_lanes(hw::ballot(hw::whole_warp(), has_body));
    const bool is_shared = has_body && row.length > longest_thread_row(plan_, picks);
    const bool is_long = is_shared && plan_.has_block_rows && row.length > plan_.warp_row;
    picked_ = is_long ? kNone : row.id;
    is_unfinished_ = true;
    warp_rows_ = hw::ballot(hw::whole_warp(), is_shared && !is_long);
    if (warp_rows_ != 0) wanted_lanes_ = is_shared && !is_long ? lanes_for_row(plan_, row.length, hw::warp_size()) : 0;
    if (plan_.has_block_rows) {
      int place = -1;
      if (is_long) {
        place = hw::atomic_add(queue().length, 1);
        queue().ids[place] = row.id;
        has_queued_ = true;
      }
      queue_full_ = hw::ballot(hw::whole_warp(), place >= plan_.queued_rows) != 0;
    }
    if (is_shared || !has_body) return kNone;
    hw::reached(Path::kThreadRow);
    return row.id;
  }

  // The rows that want most lanes go first. The last few share out all the lanes.
  KERF_DEVICE RowTask deal_to_tiles() {
    // Orders a pick before the lanes that share its row, and one tile's use of a table before another's.
    hw::warp_sync(hw::whole_warp(), __LINE__);
    int lanes = warp_reduce<Reduction::kMax>(wanted_lanes_);
    const int waiting = hw::count_lanes(warp_rows_);
    hw::Mask rows =
        waiting * lanes <= hw::warp_size() ? warp_rows_ : hw::ballot(hw::whole_warp(), wanted_lanes_ == lanes);
    KERF_ROLLED
    while (2 * waiting * lanes <= hw::warp_size()) lanes *= 2;
    hw::reached(lanes < hw::warp_size() ? Path::kTileRow : Path::kWarpRow);

    const int lane = lane_in_warp();
    const int place = hw::count_lanes(rows & ((hw::Mask{1} << lane) - 1));
    if ((rows >> lane & 1U) != 0 && place * lanes < hw::warp_size()) wanted_lanes_ = 0;
    warp_rows_ = hw::ballot(hw::whole_warp(), wanted_lanes_ != 0);
    KERF_ROLLED
    for (int before = lane; before >= lanes; before -= lanes) rows &= rows - 1;
    const Vertex id = hw::shuffle(hw::whole_warp(), picked_, rows == 0 ? lane : hw::first_lane(rows));
    return {rows == 0 ? kNone : id, lanes};
  }

  // Waits for the block's other warps. A warp stops early only at a full queue, so an empty one means the end.
  KERF_DEVICE bool meet() {
    if (!hw::block_any(has_queued_, __LINE__)) return false;
    if (queue_full_) hw::reached(Path::kFullRowQueue);
    unshared_ = queue().length;
    hw::block_sync(__LINE__);
    if (hw::thread() == 0) queue().length = 0;
    has_queued_ = false;
    queue_full_ = false;
    return true;
  }

  KERF_DEVICE Vertex take_from_queue() {
    hw::reached(Path::kBlockRow);
    const Vertex id = queue().ids[--unshared_];
    if (unshared_ == 0) hw::block_sync(__LINE__);  // From here on, the queue may be filled again.
    return id;
  }

  const Plan& plan_;
  std::uint32_t count_;
  std::uint32_t stride_;
  std::uint32_t first_ = 0;   // The warp's lowest item in its next round.
  std::uint32_t offset_ = 0;  // This lane's item, from there.
  Vertex picked_ = kNone;
  int wanted_lanes_ = 0;    // For that row, while it waits.
  hw::Mask warp_rows_ = 0;  // The lanes whose picked row waits for a tile or the warp.
  int unshared_ = 0;        // Rows of the queue that wait for the block.
  bool is_unfinished_ = false;
  bool has_queued_ = false;
  bool queue_full_ = false;
};

}  // namespace kerf::gpu
