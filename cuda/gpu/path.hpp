// The alternatives within the GPU code. The simulated device counts them, so that tests can show which they reached.
#pragma once

namespace kerf::gpu {

enum class Path {
  kBlockTeam,
  kGridTeam,
  kTeamsSideBySide,
  kThreadRow,
  kTileRow,
  kWarpRow,
  kBlockRow,
  kFullRowQueue,
  kRegisterKey,
  kOverflowKey,
  kSharedDirectTable,
  kSharedHashTable,
  kGlobalDirectTable,
  kGlobalHashTable,
  kContendedTable,
  kAggregatedAppend,
  kPrivateTotals,
  kGlobalTotals,
  kCount
};

}  // namespace kerf::gpu
