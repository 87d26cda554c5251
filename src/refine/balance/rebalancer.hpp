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
  KERF_ANYWHERE Rebalancer(Rounds<Runner>& rounds, const SelectArrays& selection, int tries, float work_per_vertex)
      : rounds_(rounds),
        selection_(selection),
        tries_(tries),
        most_scans_(work_per_vertex *
                    static_cast<float>(rounds.state.graph.all_vertices() + Index{4} * rounds.totals.boundary)) {}

  [[nodiscard]] KERF_ANYWHERE bool is_spent() const {
    return static_cast<float>(rounds_.progress.balancing_scans) > most_scans_;
  }

  // Begins with at most `hasty_rounds` that relieve overweight parts and may overfill others. If it `is_thorough`,
  // those diffuse the excess, and it ends with every part within its working bounds, if need be by moving those.
  //
  // A round is run from one place only, because a fused kernel holds a copy of the steps for each.
  KERF_ANYWHERE void rebalance(int hasty_rounds, bool is_thorough) {
    const PartitionState& state = rounds_.state;
    const Violation& violation = rounds_.totals.survey.working;
    const bool several = state.graph.constraints > 1;
    Violation lowest = violation;
    for (int round = 0, failures = 0; violation.any();) {
      const Need need = need_of(violation);
      hasty_rounds = need == Need::kRelief ? hasty_rounds : 0;
      const bool is_hasty = hasty_rounds > 0;
      if (!is_hasty && !is_thorough) break;
      const bool gives_up = failures > tries_ || (!is_hasty && is_spent());
      if (gives_up || (failures > 0 && !interior_listed_)) {
        rounds_.run.step(Concede{state, !interior_listed_ && !is_spent(), gives_up ? need : Need::kNothing});
        interior_listed_ = true;
      }
      if (!gives_up) {
        const bool is_careful = !is_hasty && (round >= kCarelessRounds || several);
        run_round({state, rounds_.totals, rounds_.progress.seed, is_careful, failures >= 2, is_hasty && is_thorough});
      }
      rounds_.end_round();
      // Pulls do not trade one constraint for another, so repeating one that gained little seldom helps.
      const bool pulls = several && need == Need::kFilling;
      if (pulls) lowest.under -= lowest.under / 8;
      if (gives_up || violation < lowest || round < kCarelessRounds) {
        lowest = violation;
      } else {
        failures += pulls ? 1 + tries_ / 4 : 1;
      }
      if (gives_up) failures = 0;
      if (is_hasty) {
        --hasty_rounds;
      } else {
        ++round;
      }
    }
  }

 private:
  static constexpr int kCarelessRounds = 2;  // After the hasty ones, that may still overfill their receivers.

  KERF_ANYWHERE void run_round(const BalancingRound& round) {
    rounds_.run.step(ProposeBalancingMoves{round, selection_, !histograms_cleared_});
    histograms_cleared_ = true;
    rounds_.progress.balancing_scans += rounds_.totals.boundary;
    rounds_.run.step(SelectBalancingMoves{round, selection_, rounds_.progress.epoch});
    rounds_.run.step(AccountForMoves{rounds_.state});
  }

  Rounds<Runner>& rounds_;
  const SelectArrays& selection_;
  int tries_;
  float most_scans_;
  bool interior_listed_ = false;
  bool histograms_cleared_ = false;
};

}  // namespace kerf::KERF_FLAVOUR
