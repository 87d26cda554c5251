#include "refine/flow/flow.hpp"

#include <array>

#include "graph/distributed/shard.hpp"
#include "partition/sharing.hpp"
#include "refine/flow/band_cuts.hpp"
#include "refine/rounds.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

// Proposes the moves.
struct CutBands {
  BandCuts cuts;
  PartitionState state;
  Span<const Vertex> entries;
  int piercings;

  KERF_DEVICE void operator()(Team& team) const {
    TeamSums sums(team, cuts.slots);
    FlowNetwork network(sums, cuts.arrays);
    cuts.build(sums, network);
    for (int round = 0;; ++round) {
      cuts.solve(network);
      if (round == piercings) break;
      cuts.weigh_moves(team, network);
      if (!cuts.pierce(sums, network)) break;
    }
    Appender<Move> list = state.proposals.appender(team);
    team.each(network.size(), [&](Vertex i) {
      if (cuts.moves(network, i)) list.push(move_of(team, state, entries, cuts.members[i]));
    });
    list.flush();
  }
};

struct CommitAllMoves {
  static constexpr const char* kName = "commit all moves";

  PartitionState state;
  std::int32_t epoch;

  KERF_DEVICE void operator()(Team& team) const {
    Commit commit(team, state, epoch);
    team.each(*state.proposals.length, [&](Vertex i) { commit.apply(state.proposals.moves[i]); });
    commit.flush();
  }
};

// A level with bands is seldom small, so these steps are always launched.
template <class Runner>
void commit_proposals(Runner run, const PartitionState& state) {
  Rounds<Runner> rounds(run, state);
  run.step(CommitAllMoves{state, rounds.progress.epoch});
  run.step(AccountForMoves{state});
  run.last_step(SaveProgress{state.summary, rounds.progress});
}

}  // namespace

void run_refiner(Executor& exec, const PartitionState& states, const Flows& settings) {
  if (states.members() > 1 || !states.goal.tiers.empty() || !states.goal.home.empty()) return;
  for (int sweep = 0; sweep < settings.sweeps; ++sweep) {
    const Bands bands = grow_bands(exec, states, settings, sweep);
    const Graph& graph = states.graph;
    std::array<Sum, 2> all{bands.size, bands.row_entries};
    if (graph.is_distributed()) graph.others.shard->ranks.reduce(all);
    if (all[0] == 0 || all[1] > FlowNetwork::kMostArcs) return;
    if (graph.is_distributed()) {
      cut_bands_across(exec, states, bands, settings.piercings);
      commit_proposals(DistributedSteps(exec, graph, graph.shape()), states);
      continue;
    }
    const BandCutBuffers buffers(exec, states, bands.size, bands.row_entries);
    const BandCuts cuts = buffers.of(graph, states.labels, bands.places, bands.members.slice(0, bands.size));
    exec.launch("cut bands", {.work = bands.size + bands.row_entries},
                CutBands{cuts, states, bands.entries, settings.piercings});
    commit_proposals(LaunchedSteps(exec, graph.shape()), states);
  }
}

}  // namespace kerf::KERF_FLAVOUR
