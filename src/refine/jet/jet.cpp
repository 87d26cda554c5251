#include "refine/jet/jet.hpp"

#include "partition/sharing.hpp"
#include "refine/balance/rebalancer.hpp"
#include "refine/jet/round.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

struct ProposeMoves {
  static constexpr const char* kName = "propose moves";
  static constexpr Shares kShares = Shares::kProposals;

  PartitionState state;
  Progress progress;
  float negative_gain_factor;

  KERF_DEVICE void operator()(Team& team) const {
    const auto bid_of = [](const BoundaryEntry& entry, Part /*from*/, std::uint32_t /*hashed*/) {
      return Bid{entry.option};
    };
    Proposer<decltype(bid_of)>(state, progress, negative_gain_factor, bid_of).run(team);
  }
};

struct FilterMoves {
  static constexpr const char* kName = "filter moves";

  PartitionState state;
  Progress progress;

  KERF_DEVICE void operator()(Team& team) const {
    filter_moves(team, state, progress, [](auto& /*group*/, Vertex /*moved*/) {});
  }
};

struct JetProgram {
  static constexpr int kRegisters = kMostRegisters;

  PartitionState states;
  SelectArrays selections;
  Jet settings;

  template <class Runner>
  KERF_ANYWHERE void operator()(Runner& run, int member) const {
    const PartitionState state = states.of(member);
    const SelectArrays selection{selections.digit_bits, share_of(selections.histograms, member, states.members()),
                                 share_of(selections.cutoffs, member, states.members()),
                                 selections.last_open_pass.slice(member, 1)};
    Rounds<Runner> rounds(run, state);
    Rebalancer<Runner> rebalancer(rounds, selection, settings.balancing_tries, settings.balancing_work);
    Score mark;  // The best score when headway was last made.
    for (int round = 0, idle = 0;; ++round) {
      const bool ends_period = round % settings.period == 0;
      rebalancer.rebalance(ends_period ? settings.diffusion_rounds : settings.interim_rounds, ends_period);
      if (ends_period) {
        if (round == 0 || is_headway(rounds.progress.best, mark)) {
          mark = rounds.progress.best;
          idle = 0;
        }
        if (idle >= settings.patience || round >= settings.most_rounds || rebalancer.is_spent()) break;
      }
      run.step(ProposeMoves{state, rounds.progress, settings.negative_gain_factor});
      run.step(FilterMoves{state, rounds.progress});
      run.step(AccountForMoves{state});
      ++rounds.progress.round;
      rounds.end_round();
      // After two rounds without a proposal no vertex is locked, so nothing more can happen.
      idle += rounds.totals.proposals == 0 ? divide_up(settings.patience, 2) : 1;
    }
    rounds.finish();
  }

  [[nodiscard]] KERF_ANYWHERE bool is_headway(const Score& best, Score mark) const {
    mark.migration -= settings.worthwhile * (static_cast<double>(mark.cut) + mark.migration);
    return best < mark;
  }
};

}  // namespace

void run_refiner(Executor& exec, const PartitionState& states, const Jet& settings) {
  const SelectBuffers selections(exec, states.goal.parts, states.members());
  run_on_states(exec, "jet", states, JetProgram{states, selections.arrays(), settings});
}

}  // namespace kerf::KERF_FLAVOUR
