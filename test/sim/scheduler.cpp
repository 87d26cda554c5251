#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <vector>

#include "exec/gpu/tuning.hpp"
#include "sim/state.hpp"

namespace kerf::sim::machine {

const Grid* current_grid = nullptr;
Lane* current_lane = nullptr;

namespace {

constexpr int kMaxWarpSize = 32;
constexpr std::uint32_t kAtomicsPerYield = 8;
// Every ready lane has then had thousands of turns, and used them all to wait.
constexpr int kFruitlessPausesPerLane = 4096;

struct Barrier {
  int arrived = 0;
  int site = 0;
  bool any = false;
  // Two in turn, or a lane that wakes late would be ordered after one that has already reached the next barrier.
  char tokens[2] = {};
  int turn = 0;
};

struct Meeting {
  Mask lanes = 0;
  Mask arrived = 0;
  Collective kind = Collective::kShuffle;
};

struct Warp {
  Barrier barrier;
  Barrier barriers_of_some[kMaxWarpSize];  // By the lowest lane.
  Meeting of_all;
  Meeting of_some[kMaxWarpSize];  // Each waiting lane is in at most one.
};

struct Scheduler {
  std::deque<Lane> pool;
  std::vector<Lane*> lanes;  // Of this launch, by position in the grid.
  std::vector<Lane*> ready;
  std::vector<Warp> warps;
  std::vector<Barrier> block_barriers;
  Barrier grid_barrier;
  Fiber* host = nullptr;
  const std::function<void()>* kernel = nullptr;
  std::size_t finished = 0;
  std::int64_t pauses = 0;  // Since a lane last did anything else that others can wait for.
  std::uint64_t random = 0;
  char start_token = 0;
  char end_token = 0;
  std::array<bool, gpu::kMaxHubUnits> locks = {};
  PathCounts paths = {};
};

// Never destroyed, because its fibers never end.
Scheduler& scheduler = *new Scheduler;

std::uint32_t random_below(std::uint32_t bound) {
  scheduler.random = scheduler.random * 6364136223846793005U + 1442695040888963407U;
  return static_cast<std::uint32_t>((scheduler.random >> 32U) * bound >> 32U);
}

Lane& take_ready_lane() {
  Lane*& place = scheduler.ready[random_below(scheduler.ready.size())];
  Lane& lane = *place;
  place = scheduler.ready.back();
  scheduler.ready.pop_back();
  return lane;
}

[[noreturn]] void report_deadlock() {
  const Lane* previous = nullptr;
  for (const Lane* lane : scheduler.lanes) {
    if (previous != nullptr && lane->waits_at == previous->waits_at && lane->site == previous->site) continue;
    std::fprintf(stderr, "from block %d, thread %d: %s (line %d)\n", lane->block, lane->thread,
                 lane->waits_at == nullptr ? "finished" : lane->waits_at, lane->site);
    previous = lane;
  }
  fault("deadlock: lanes wait for others that will never come");
}

// Returns when the calling lane is chosen again, which needs someone to make it ready.
void suspend(const char* waits_at, int site) {
  Lane& self = *current_lane;
  self.waits_at = waits_at;
  self.site = site;
  if (scheduler.finished == scheduler.lanes.size()) return self.fiber.switch_to(*scheduler.host);
  if (scheduler.ready.empty()) report_deadlock();
  current_lane = &take_ready_lane();
  if (current_lane != &self) self.fiber.switch_to(current_lane->fiber);
}

void yield() {
  scheduler.ready.push_back(current_lane);
  suspend("running", 0);
}

[[noreturn]] void run_lane() {
  for (;;) {
    acquire_order(&scheduler.start_token);
    (*scheduler.kernel)();
    release_order(&scheduler.end_token);
    ++scheduler.finished;
    scheduler.pauses = 0;
    suspend(nullptr, 0);
  }
}

// Waits for the `count` lanes from `first` on, and returns whether any of them brought true.
bool wait_at(Barrier& barrier, const char* name, int first, int count, bool value, int site) {
  if (barrier.arrived > 0 && barrier.site != site) {
    std::fprintf(stderr, "%s at lines %d and %d\n", name, barrier.site, site);
    fault("divergent barrier: lanes of one group wait at different barriers");
  }
  scheduler.pauses = 0;
  barrier.site = site;
  barrier.any = barrier.any || value;
  char* const token = &barrier.tokens[barrier.turn];
  release_order(token);
  if (++barrier.arrived == count) {
    for (int i = first; i < first + count; ++i) {
      scheduler.lanes[i]->result = barrier.any ? 1 : 0;
      scheduler.ready.push_back(scheduler.lanes[i]);
    }
    barrier = {.turn = 1 - barrier.turn};
  }
  suspend(name, site);
  acquire_order(token);
  return current_lane->result != 0;
}

Lane** lanes_of_warp() { return &scheduler.lanes[static_cast<std::size_t>(current_lane->warp) * warp_size()]; }

std::int64_t combine(Collective kind, std::int64_t so_far, const Lane& lane) {
  switch (kind) {
    case Collective::kBallot:
      return so_far | lane.value;
    case Collective::kSum:
      return so_far + lane.value;
    case Collective::kMax:
      return greater(so_far, lane.value);
    default:
      return lesser(so_far, lane.value);
  }
}

// Lanes may wait for overlapping sets of lanes, as a tile and the peers of an Appender do.
Meeting& meeting_of(Warp& warp, Mask lanes) {
  Meeting* unused = nullptr;
  for (Meeting& meeting : std::span(warp.of_some, warp_size())) {
    if (meeting.arrived != 0 && meeting.lanes == lanes) return meeting;
    if (meeting.arrived == 0) unused = &meeting;
  }
  return *unused;
}

void conclude(Meeting& meeting) {
  Lane** const lanes = lanes_of_warp();
  std::int64_t combined = lanes[std::countr_zero(meeting.lanes)]->value;
  for (Mask rest = meeting.lanes & (meeting.lanes - 1); rest != 0; rest &= rest - 1) {
    combined = combine(meeting.kind, combined, *lanes[std::countr_zero(rest)]);
  }
  for (Mask rest = meeting.lanes; rest != 0; rest &= rest - 1) {
    Lane& lane = *lanes[std::countr_zero(rest)];
    lane.result = meeting.kind == Collective::kShuffle ? lanes[lane.from]->value : combined;
    scheduler.ready.push_back(&lane);
  }
  meeting.arrived = 0;
}

}  // namespace

void run(const Grid& grid, const std::function<void()>& kernel) {
  const int count = grid.blocks * grid.block_size;
  while (static_cast<int>(scheduler.pool.size()) < count) scheduler.pool.emplace_back(&run_lane);
  scheduler.lanes.clear();
  for (int i = 0; i < count; ++i) {
    Lane& lane = scheduler.pool[i];
    lane.block = i / grid.block_size;
    lane.thread = i % grid.block_size;
    lane.warp = i / grid.warp_size;
    lane.rank = i % grid.warp_size;
    scheduler.lanes.push_back(&lane);
  }
  scheduler.ready = scheduler.lanes;
  scheduler.warps.resize(count / grid.warp_size);
  scheduler.block_barriers.resize(grid.blocks);
  scheduler.kernel = &kernel;
  scheduler.finished = 0;
  scheduler.random = grid.seed;
  prepare_memory(grid);

  Fiber host;
  scheduler.host = &host;
  current_grid = &grid;
  current_lane = &take_ready_lane();
  release_order(&scheduler.start_token);
  host.switch_to(current_lane->fiber);
  acquire_order(&scheduler.end_token);
  current_grid = nullptr;
  current_lane = nullptr;
  scheduler.host = nullptr;
  expect(std::memchr(scheduler.locks.data(), 1, sizeof scheduler.locks) == nullptr, "a kernel ends with a lock held");
}

void fault(const char* message) {
  std::fprintf(stderr, "simulated device: %s\n", message);
  if (current_lane != nullptr) {
    std::fprintf(stderr, "  in kernel \"%s\", block %d, thread %d\n", current_grid->name, block(), thread());
  }
  std::abort();
}

PathCounts& path_counts() { return scheduler.paths; }
void reached(gpu::Path path) { ++scheduler.paths[static_cast<std::size_t>(path)]; }

void expect(bool condition, const char* message) {
  if (!condition) fault(message);
}

int thread() { return current_lane->thread; }
int block() { return current_lane->block; }
int block_size() { return current_grid->block_size; }
int blocks() { return current_grid->blocks; }
int warp_size() { return current_grid->warp_size; }
Mask whole_warp() { return ~Mask{0} >> (kMaxWarpSize - warp_size()); }

void warp_sync(Mask lanes, int site) {
  Warp& warp = scheduler.warps[current_lane->warp];
  const int lowest = std::countr_zero(lanes);
  wait_at(lanes == whole_warp() ? warp.barrier : warp.barriers_of_some[lowest], "warp barrier",
          current_lane->warp * warp_size() + lowest, std::popcount(lanes), false, site);
}

bool block_any(bool value, int site) {
  return wait_at(scheduler.block_barriers[block()], "block barrier", block() * block_size(), block_size(), value, site);
}

void block_sync(int site) { block_any(false, site); }

void grid_sync(int site) {
  expect(current_grid->cooperative, "a grid barrier in a launch that is not cooperative");
  wait_at(scheduler.grid_barrier, "grid barrier", 0, blocks() * block_size(), false, site);
}

void release(const void* token) {
  expect(current_grid->cooperative, "blocks wait for each other in a launch that is not cooperative");
  release_order(const_cast<void*>(token));
}

void acquire(const void* token) { acquire_order(const_cast<void*>(token)); }

std::int64_t collect(Collective kind, Mask lanes, std::int64_t value, int from) {
  Lane& self = *current_lane;
  const Mask own = Mask{1} << self.rank;
  expect((lanes & own) != 0, "a lane calls a collective that leaves it out");
  expect(kind != Collective::kShuffle || (from >= 0 && from < warp_size() && (lanes >> from & 1U) != 0),
         "a shuffle reads a lane that takes no part");
  Warp& warp = scheduler.warps[self.warp];
  Meeting& meeting = lanes == whole_warp() ? warp.of_all : meeting_of(warp, lanes);
  expect(meeting.arrived == 0 || (meeting.lanes == lanes && meeting.kind == kind),
         "divergent collective: lanes of one warp call different ones");
  scheduler.pauses = 0;
  self.value = kind == Collective::kBallot && value != 0 ? own : value;
  self.from = from;
  meeting = {lanes, meeting.arrived | own, kind};
  if (meeting.arrived == lanes) conclude(meeting);
  suspend("warp collective", 0);
  return self.result;
}

// Hardware promises nothing about which lanes run together. Here they are those that arrive before one of them goes on.
Mask peers(const void* address) {
  Lane& self = *current_lane;
  self.seeks_peers_at = address;
  yield();
  if (self.seeks_peers_at != nullptr) {
    Lane** const lanes = lanes_of_warp();
    Mask found = 0;
    for (int rank = 0; rank < warp_size(); ++rank) found |= lanes[rank]->seeks_peers_at == address ? 1U << rank : 0;
    for (Mask rest = found; rest != 0; rest &= rest - 1) {
      lanes[std::countr_zero(rest)]->seeks_peers_at = nullptr;
      lanes[std::countr_zero(rest)]->result = found;
    }
  }
  return static_cast<Mask>(self.result);
}

void pause() {
  if (++scheduler.pauses > std::int64_t{kFruitlessPausesPerLane} * blocks() * block_size()) report_deadlock();
  yield();
}

bool try_lock(int number) {
  maybe_yield();
  bool& lock = scheduler.locks.at(number);
  if (lock) return false;
  lock = true;
  acquire_order(&lock);
  return true;
}

void unlock(int number) {
  bool& lock = scheduler.locks.at(number);
  release_order(&lock);
  lock = false;
}

void maybe_yield() {
  if (random_below(kAtomicsPerYield) == 0) yield();
}

}  // namespace kerf::sim::machine
