#include "refine/anneal/anneal.hpp"

#include "partition/sharing.hpp"
#include "refine/anneal/prices.hpp"
#include "refine/jet/round.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

struct ProposeAnnealedMoves {
  static constexpr const char* kName = "propose annealed moves";
  static constexpr Shares kShares = Shares::kProposals;

  PartitionState state;
  Progress progress;
  Prices prices;
  Prices next_prices;
  Span<Vertex> next_proposal_count;
  Annealing settings;
  float temperature;
  float price_unit;

  [[nodiscard]] bool is_plain() const { return state.is_plain() && !settings.scatters; }

  KERF_DEVICE void operator()(Team& team) const {
    next_prices.follow(team, prices, state.balance.weights(), state.goal, state.graph.all_vertices(), price_unit,
                       settings.floor_margin);
    if (team.leader()) *next_proposal_count = 0;
    const auto bid_of = [&](const BoundaryEntry& entry, Part from, std::uint32_t hashed) {
      return bid(entry, from, hashed);
    };
    Proposer<decltype(bid_of)>(state, progress, settings.negative_gain_factor, bid_of).run(team);
  }

  // Noise and prices grow with distance, so that they act alike on every tier of a machine.
  [[nodiscard]] KERF_DEVICE Bid bid(const BoundaryEntry& entry, Part from, std::uint32_t hashed) const {
    const Vertex v = entry.vertex;
    const auto refund = [&](Part to) { return prices.refund(state.balance.weights(), state.graph, v, from, to); };
    const auto distance = [&](Part to) { return static_cast<float>(state.goal.distance(from, to)); };
    Bid near{entry.option};
    if (near.option.to != kNone) {
      near.bonus = (temperature * exponential(hashed) + refund(near.option.to)) * distance(near.option.to);
      near.option.gain += near.bonus;
    }
    if (!settings.scatters) return near;
    const auto to = static_cast<Part>(below(state.goal.parts, hash(~progress.seed, state.graph.name(v))));
    // Only a random share counts, or all vertices of a kind would leave at the same price.
    const float bonus = refund(to) * (0.5F + 0.5F * fraction(hashed)) * distance(to);
    const float gain = bonus + state.goal.homing_gain(state.graph, v, from, to) - entry.attachment * distance(to);
    return gain > (near.option.to == kNone ? 0 : greater(near.option.gain, 0.0F)) ? Bid{{to, gain}, bonus} : near;
  }
};

// The cut is not kept up, so a round needs no third step.
struct CommitAnnealedMoves {
  static constexpr const char* kName = "commit annealed moves";
  static constexpr Shares kShares = Shares::kUncountedMoves;

  PartitionState state;
  Progress progress;

  [[nodiscard]] bool is_plain() const { return state.is_plain(); }

  KERF_DEVICE void operator()(Team& team) const {
    struct Neighbour {
      Vertex vertex;
      std::int32_t state;
    };
    Appender<BoundaryEntry> list(team, state.boundary, state.totals()->boundary);
    filter_moves(team, state, progress, [&](auto& group, Vertex moved) {
      state.graph.each_edge(
          group, moved,
          [&](Vertex u) {
            return Neighbour{u, team.load(state.nodes[u].state)};
          },
          [&](const Neighbour& u, Weight /*w*/) { state.make_stale(team, list, u.vertex, u.state); });
    });
    list.flush();
    if (team.leader()) state.totals()->doubled_cut = 0;
  }
};

// Brings the cut and the survey up to date after the last round.
struct RecountCut {
  static constexpr const char* kName = "recount cut";

  PartitionState state;
  Progress progress;

  [[nodiscard]] bool is_plain() const { return state.is_plain(); }

  KERF_DEVICE void operator()(Team& team) const {
    Sum doubled_cut = 0;
    const auto row = [&](Vertex i) { return state.graph.row(state.boundary[i].vertex); };
    team.each_row(state.totals()->boundary, row, [&](auto& group, Vertex v) {
      const Part own = state.labels[v];
      state.graph.each_edge(
          group, v, [&](Vertex u) { return state.labels[u]; },
          [&](Part part, Weight w) { doubled_cut += w * state.goal.distance(own, part); });
    });
    team.fold_sum(state.totals()->doubled_cut, doubled_cut);
    state.survey(team);
    if (!team.leader()) return;
    *state.proposals.length = 0;
    state.summary->progress = progress;
  }
};

struct AnnealingProgram {
  static constexpr int kRegisters = kMostRegisters;
  static constexpr int kFewestRounds = 4;

  PartitionState states;
  Span<Price> all_prices;  // Two sets for each member, which the rounds use in turn.
  Span<Vertex> spare_proposal_counts;
  Annealing settings;

  template <class Runner>
  KERF_ANYWHERE void operator()(Runner& run, int member) const {
    const PartitionState state = states.of(member);
    const Summary start = run.read(state.summary);
    Progress progress = start.progress;
    progress.note(state.score(start.totals));
    const Sum cut = start.totals.doubled_cut / 2;
    const float unit = static_cast<float>(cut) / static_cast<float>(greater<Sum>(start.totals.reach, 1));
    const int count = cut == 0 ? 0 : affordable_rounds(state, start.totals.boundary);
    const auto prices = [&](int round) {
      return Prices{share_of(all_prices, 2 * member + round % 2, 2 * states.members())};
    };
    const auto proposal_count = [&](int round) {
      return round % 2 == 0 ? state.proposals.length : spare_proposal_counts.slice(member, 1);
    };
    PartitionState now = state;
    for (int round = 0; round < count; ++round) {
      const float left = static_cast<float>(count - round) / static_cast<float>(count);
      now.proposals.length = proposal_count(round);
      run.step(ProposeAnnealedMoves{now, progress, prices(round), prices(round + 1), proposal_count(round + 1),
                                    settings, settings.temperature * unit * left, settings.price_strength * unit});
      run.step(CommitAnnealedMoves{now, progress});
      ++progress.round;
      progress.seed = derive(progress.seed, 0);
    }
    if (count > 0) run.last_step(RecountCut{state, progress});
  }

  [[nodiscard]] KERF_ANYWHERE int affordable_rounds(const PartitionState& state, Vertex boundary) const {
    const Graph& graph = state.graph;
    const float row = 1 + static_cast<float>(graph.all_entries()) / static_cast<float>(graph.all_vertices());
    const float work_per_round = static_cast<float>(boundary) * row + static_cast<float>(state.balance.sums.size());
    const float affordable = greater(settings.work / work_per_round, float{kFewestRounds});
    return static_cast<int>(lesser(affordable, static_cast<float>(settings.rounds)));
  }
};

}  // namespace

void run_refiner(Executor& exec, const PartitionState& states, const Annealing& settings) {
  const Index cells = 2 * states.balance.sums.size();
  const Buffer<Price> fresh = settings.prices.size() == cells ? Buffer<Price>() : zeros<Price>(exec, cells);
  const Span<Price> prices = fresh.empty() ? settings.prices : fresh.span();
  const Buffer<Vertex> proposal_counts(exec, states.members());
  run_on_states(exec, "anneal", states, AnnealingProgram{states, prices, proposal_counts, settings});
}

}  // namespace kerf::KERF_FLAVOUR
