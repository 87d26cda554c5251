// Rebalances a state, as part of a refiner's program.
#pragma once

#include "refine/balance/round.hpp"
#include "refine/rounds.hpp"

namespace kerf::KERF_FLAVOUR {

// Widens the search after failed rounds.
struct Concede {
  static constexpr const char* kName = "concede";
  static constexpr bool kHasBarriers = true;

  PartitionState state;
  bool lists_interior;  // Whether every vertex gets a boundary entry.
  Need tolerated;

  KERF_DEVICE void operator()(Team& team) const {
    team.sync();  // The totals have just been read.
    Appender<BoundaryEntry> list(team, state.boundary, state.totals()->boundary);
    team.each(lists_interior ? state.graph.vertices : 0, [&](Vertex v) {
      if (state.nodes[v].state != Node::kUnlisted) return;
      state.nodes[v].state = Node::kStale;
      list.push({v});
    });
    list.flush();
    if (tolerated != Need::kNothing) state.survey(team, tolerated);
  }
};

template <class Runner>
class Rebalancer {
 public:
  // A violation is accepted once `tries` rounds have failed to lower it.
  KERF_ANYWHERE Rebalancer(Rounds<Runner>& rounds, const SelectArrays& selection, int tries, int diffusion_rounds,
                           float work_per_vertex)
      : rounds_(rounds),
        selection_(selection),
        tries_(tries),
        diffusion_rounds_(diffusion_rounds),
        most_scans_(work_per_vertex *
                    static_cast<float>(rounds.state.graph.all_vertices() + Index{4} * rounds.totals.boundary)) {}

  [[nodiscard]] KERF_ANYWHERE bool is_spent() const {
    return static_cast<float>(rounds_.progress.balancing_scans) > most_scans_;
  }

  // Ends with every part within its working bounds, if need be by moving those.
  KERF_ANYWHERE void rebalance() {
    const PartitionState& state = rounds_.state;
    const Violation& violation = rounds_.totals.survey.working;
    const bool several = state.graph.constraints > 1;
    for (int round = 0; round < diffusion_rounds_ && need_of(violation) == Need::kRelief; ++round) {
      run_round({state, rounds_.totals, rounds_.progress.seed, false, false, true});
      rounds_.end_round();
    }
    Violation lowest = violation;
    for (int round = 0, failures = 0; violation.any(); ++round) {
      const Need need = need_of(violation);
      const bool gives_up = failures > tries_ || is_spent();
      if (gives_up || (failures > 0 && !interior_listed_)) {
        rounds_.run.step(Concede{state, !interior_listed_ && !is_spent(), gives_up ? need : Need::kNothing});
        interior_listed_ = true;
      }
      if (!gives_up)
        run_round({state, rounds_.totals, rounds_.progress.seed, round >= kHastyRounds || several, failures >= 2});
      rounds_.end_round();
      // Pulls do not trade one constraint for another, so repeating one that gained little seldom helps.
      const bool pulls = several && need == Need::kFilling;
      if (pulls) lowest.under -= lowest.under / 8;
      if (gives_up || violation < lowest || round < kHastyRounds) {
        lowest = violation;
      } else {
        failures += pulls ? 1 + tries_ / 4 : 1;
      }
      if (gives_up) failures = 0;
    }
  }

  // At most `rounds` rounds, which relieve overweight parts and may overfill others.
  KERF_ANYWHERE void relieve_hastily(int rounds) {
    for (int round = 0; round < rounds && need_of(rounds_.totals.survey.working) == Need::kRelief; ++round) {
      run_round({rounds_.state, rounds_.totals, rounds_.progress.seed, false, false});
      rounds_.end_round();
    }
  }

 private:
  static constexpr int kHastyRounds = 2;  // In a row, that may overfill their receivers.

  KERF_ANYWHERE void run_round(const BalancingRound& round) {
    rounds_.run.step(ProposeBalancingMoves{round, selection_, !histograms_cleared_});
    histograms_cleared_ = true;
    rounds_.progress.balancing_scans += rounds_.totals.boundary;
    rounds_.run.step(SelectBalancingMoves{round, selection_, rounds_.progress.era});
    rounds_.run.step(AccountForMoves{rounds_.state});
  }

  Rounds<Runner>& rounds_;
  const SelectArrays& selection_;
  int tries_;
  int diffusion_rounds_;
  float most_scans_;
  bool interior_listed_ = false;
  bool histograms_cleared_ = false;
};

}  // namespace kerf::KERF_FLAVOUR
