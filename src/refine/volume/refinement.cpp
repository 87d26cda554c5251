#include "refine/volume/refinement.hpp"

#include "refine/rounds.hpp"
#include "refine/transfers.hpp"
#include "refine/volume/pin_counts.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

constexpr std::uint32_t kTurns = 4;
// These fall to 0 over the sweeps. Temperature and price are in mean vertex sizes.
constexpr double kTemperature = 0.3;
constexpr double kTemperatureWithHubs = 0.8;
constexpr double kGuidance = 0.05;
constexpr double kPrice = 1.5;

struct Subject {
  PartitionState state;
  Span<const Weight> sizes;
  PinCounts pins;

  [[nodiscard]] KERF_DEVICE Sum size(Vertex v) const { return sizes.empty() ? 1 : sizes[v]; }
};

// Gains assume that no other vertex within two edges moves, so only the vertices of one turn make offers at once.
struct OfferMoves : Subject {
  static constexpr const char* kName = "offer volume moves";

  std::uint32_t seed;
  std::uint32_t turn;
  float temperature;  // The mean loss that a vertex accepts.
  float guidance;     // What a unit of the proxy's cut counts for. It leads the way where the volume is flat.
  float price;        // What it costs to join a full part. It keeps room free for the moves that gain more.
  float per_size;
  float volume_per_cut;  // The goal counts the cost of migration in the proxy's cut.

  // From 0 at the target to 1 at the ceiling.
  [[nodiscard]] KERF_DEVICE float fullness(Part part) const {
    const PartWeights part_weights = state.balance.weights();
    float most = 0;
    for (int c = 0; c < part_weights.constraints; ++c) {
      const Bounds bounds = part_weights.bounds(part, c);
      most = greater(most, static_cast<float>(part_weights.weight(part, c) - bounds.target) /
                               static_cast<float>(bounds.ceiling - bounds.target + 1));
    }
    return lesser(most, 1.0F);
  }

  KERF_DEVICE void operator()(Team& team) const {
    Appender<Move> list = state.proposals.appender(team);
    const auto movable = [&](Vertex i) {
      const Vertex v = state.boundary[i].vertex;
      const Part from = state.settle(v).label;
      if (below(kTurns, hash(seed, v)) != turn || pins.spread[v] == 1 || state.goal.is_fixed(v)) return Row{};
      return state.balance.weights().may_give(state.graph, v, from) ? Row{i, state.graph.degree(v)} : Row{};
    };
    team.each_row(state.totals()->boundary, movable, [&](auto& group, Vertex i) { consider(group, list, i); });
    list.flush();
  }

  // Prices the moves to two parts: the best connected one, and one at random.
  template <class Group>
  KERF_DEVICE void consider(Group& group, Appender<Move>& list, Vertex entry) const {
    const Graph& graph = state.graph;
    const Span<const Part> labels = state.labels;
    const Vertex v = state.boundary[entry].vertex;
    const Part from = labels[v];
    const std::uint32_t salt = derive(seed, v);
    Favourite closest(salt);
    Favourite lucky(salt);
    group.template tally<Weight>(
        graph.degree(v), [&](auto&& add) { graph.each_edge(group, v, [&](Vertex u, Weight w) { add(labels[u], w); }); },
        [&](Part part, Weight connection, Vertex /*slot*/) {
          if (part == from || !state.balance.weights().may_take(graph, v, part)) return;
          closest.offer(part, static_cast<float>(connection));
          lucky.offer(part, static_cast<float>(connection) / (0x1p-24F + fraction(hash(salt, part))));
        });
    closest.agree(group);
    lucky.agree(group);
    if (closest.id() == kNone) return;

    const Part first = closest.id();
    const Part second = lucky.id();
    Sum first_gain = 0;
    Sum second_gain = 0;
    Weight first_cut_gain = 0;
    Weight second_cut_gain = 0;
    const auto add_net = [&](Vertex u, Weight w) {
      const PinCounts::Three count = pins.in(u, from, first, second);
      first_gain += size(u) * (static_cast<int>(count.a == 1) - static_cast<int>(count.b == 0));
      second_gain += size(u) * (static_cast<int>(count.a == 1) - static_cast<int>(count.c == 0));
      const int inner = static_cast<int>(labels[u] == from);
      first_cut_gain += w * (static_cast<int>(labels[u] == first) - inner);
      second_cut_gain += w * (static_cast<int>(labels[u] == second) - inner);
    };
    graph.each_edge(group, v, add_net);
    if (group.leader()) add_net(v, 0);
    const auto worth = [&](Part to, Sum gain, Weight cut_gain) {
      const auto volume = static_cast<float>(group.sum(gain));
      return volume + guidance * static_cast<float>(group.sum(cut_gain)) +
             volume_per_cut * state.goal.homing_gain(graph, v, from, to) + price * (fullness(from) - fullness(to));
    };
    const float first_worth = worth(first, first_gain, first_cut_gain);
    const float second_worth = worth(second, second_gain, second_cut_gain);
    const float loss = -greater(first_worth, second_worth);
    if (!group.leader() || loss > temperature * exponential(salt)) return;
    list.push({v, second_worth > first_worth ? second : first, loss * per_size, entry});
  }
};

// Nets that are not indexed are counted anew once a pin has moved.
struct StaleNets {
  Span<std::int32_t> flags;
  Span<Vertex> list;
  Span<Vertex> count;
};

// Counts the pins of the stale nets, or at first those of all.
struct CountPins : Subject {
  static constexpr const char* kName = "count pins";

  StaleNets stale;
  SelectArrays selection;
  bool is_first;

  KERF_DEVICE void operator()(Team& team) const {
    if (is_first) selection.clear(team);
    const auto net = [&](Vertex i) {
      const Vertex v = is_first ? i : stale.list[i];
      stale.flags[v] = 0;
      return Row{v, Index{state.graph.degree(v)} + 1};
    };
    team.each_row(is_first ? state.graph.vertices : *stale.count, net,
                  [&](auto& group, Vertex v) { pins.tally(group, v, state.labels); });
  }
};

// Commits the granted offers.
struct MovePins : Subject {
  static constexpr const char* kName = "move pins";
  static constexpr bool kHasBarriers = true;

  StaleNets stale;
  std::int32_t epoch;

  KERF_DEVICE void operator()(Team& team) const {
    const Span<Move> moves = state.proposals.moves;
    if (team.leader()) *stale.count = 0;
    team.sync();
    Appender<Vertex> list(team, stale.list, *stale.count);
    Commit commit(team, state, epoch);
    const auto granted = [&](Vertex i) {
      return moves[i].to == kNone ? Row{} : Row{i, state.graph.degree(moves[i].vertex)};
    };
    team.each_row(*state.proposals.length, granted, [&](auto& group, Vertex i) {
      const Move move = moves[i];
      const Part from = state.nodes[move.vertex].label;
      const auto update_net = [&](Vertex u, Weight /*weight*/) {
        if (pins.indexed(u)) {
          pins.move_pin(team, u, from, move.to);
        } else if (team.exchange(stale.flags[u], 1) == 0) {
          list.push(u);
        }
      };
      state.graph.each_edge(group, move.vertex, update_net);
      if (!group.leader()) return;
      update_net(move.vertex, 0);
      commit.apply(move);
    });
    list.flush();
    commit.flush();
  }
};

struct VolumeProgram {
  static constexpr int kRegisters = kMostRegisters;

  OfferMoves warmest;
  StaleNets stale;
  SelectArrays selection;
  int sweeps;

  template <class Runner>
  KERF_ANYWHERE void operator()(Runner& run, int /*member*/) const {
    const Subject& subject = warmest;
    const PartitionState& state = subject.state;
    Rounds<Runner> rounds(run, state);
    for (std::uint32_t round = 0; round < sweeps * kTurns; ++round) {
      const std::uint32_t sweep = round / kTurns;
      const float warmth = greater(1 - static_cast<float>(sweep + 2) / static_cast<float>(sweeps), 0.0F);
      OfferMoves offer = warmest;
      offer.seed = derive(rounds.progress.seed, sweep);
      offer.turn = round % kTurns;
      offer.temperature *= warmth;
      offer.guidance *= warmth;
      offer.price *= warmth;
      run.step(CountPins{subject, stale, selection, round == 0});
      run.step(offer);
      run.step(SelectOffers{state.proposals,
                            selection,
                            {state.graph.vertex_weights, state.balance.weights(), state.labels},
                            ~offer.seed});
      run.step(MovePins{subject, stale, rounds.progress.epoch});
      run.step(AccountForMoves{state});
    }
    rounds.end_round();
    rounds.keep_current();
    rounds.finish();
  }
};

}  // namespace

void run_refiner(Executor& exec, const PartitionState& states, const VolumeAnnealing& settings) {
  const Graph& graph = states.graph;
  const VolumeProxy& proxy = *settings.proxy;
  const SelectBuffers selection(exec, states.goal.parts);
  const Buffer<Part> spread(exec, graph.vertices);
  const Buffer<std::int32_t> stale_flags(exec, graph.vertices);
  const Buffer<Vertex> stale_list(exec, graph.vertices);
  const Buffer<Vertex> stale_count(exec, 1);
  Shape shape = graph.shape(states.goal.parts);
  ++shape.longest_row;
  for (int member = 0; member < states.members(); ++member) {
    const auto words = zeros<Vertex>(exec, PinCounts::words_for(graph));
    const OfferMoves warmest{
        {states.of(member), settings.sizes, {graph, states.goal.parts, words, spread}},
        0,
        0,
        static_cast<float>((settings.has_hubs ? kTemperatureWithHubs : kTemperature) * proxy.mean_size),
        static_cast<float>(kGuidance / proxy.cut_per_volume),
        static_cast<float>(kPrice * proxy.mean_size),
        static_cast<float>(1 / proxy.mean_size),
        static_cast<float>(1 / proxy.cut_per_volume)};
    run_program(exec, "refine volume", 1, shape,
                VolumeProgram{warmest, {stale_flags, stale_list, stale_count}, selection.arrays(), settings.sweeps});
  }
}

}  // namespace kerf::KERF_FLAVOUR
