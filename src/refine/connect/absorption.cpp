// Each piece is a bundle. It is anchored if it is its part's heaviest or holds a fixed vertex, else a fragment.
#include "refine/connect/absorption.hpp"

#include <algorithm>

#include "refine/connect/bundles.hpp"
#include "refine/rounds.hpp"
#include "refine/transfers.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

struct FragmentCounts {
  Vertex offers;
  Vertex waiting;  // Fragments that could join a neighbour and make no offer.
  std::int32_t rounds;
};

// A fragment leaves if it touches a piece that outranks it, and joins one that does not leave. So every round lowers
// the number of pieces, also in a component without an anchor.
struct OfferFragments {
  static constexpr const char* kName = "offer fragments";
  static constexpr bool kHasBarriers = true;
  static constexpr std::int32_t kCouldLeave = 1;
  static constexpr std::int32_t kLeaves = 2;

  PartitionState state;
  Bundles pieces;
  Span<Move> offers;
  Span<FragmentCounts> counts;
  SelectArrays selection;
  Span<std::uint64_t> mains;  // Per part.
  Span<std::int32_t> fates;   // Per piece, like the next.
  Span<std::uint64_t> choices;
  bool keeps_ceilings;
  bool keeps_floors;
  std::uint32_t seed;

  KERF_DEVICE void operator()(Team& team) const {
    const Graph& graph = state.graph;
    if (team.leader()) *counts = {.rounds = counts->rounds + 1};
    if (keeps_ceilings) selection.clear(team);
    team.each(mains.size(), [&](Index part) { mains[part] = 0; });
    team.sync();
    team.each(graph.vertices, [&](Vertex v) {
      if (pieces.of[v] != v) return;
      fates[v] = 0;
      choices[v] = 0;
      if (state.balance.weights().needs_vertex(state.labels[v])) team.atomic_max(mains[state.labels[v]], heft(v));
    });
    team.sync();
    const auto fragment = [&](Vertex i) {
      const Vertex v = state.boundary[i].vertex;
      return is_anchored(pieces.of[v]) ? Row{} : graph.row(v);
    };
    team.each_row(state.totals()->boundary, fragment, [&](auto& group, Vertex v) {
      const Vertex piece = pieces.of[v];
      graph.each_edge(group, v, [&](Vertex u, Weight /*weight*/) {
        if (!may_join(piece, u)) return;
        const bool outranked = is_anchored(pieces.of[u]) || heft(pieces.of[u]) > heft(piece);
        team.atomic_max(fates[piece], outranked ? kLeaves : kCouldLeave);
      });
    });
    team.sync();
    const auto leaving = [&](Vertex i) {
      const Vertex v = state.boundary[i].vertex;
      return fates[pieces.of[v]] == kLeaves ? graph.row(v) : Row{};
    };
    team.each_row(state.totals()->boundary, leaving, [&](auto& group, Vertex v) { choose(team, group, v); });
    team.sync();
    Appender<Move> list(team, offers, counts->offers);
    team.each(graph.vertices, [&](Vertex v) {
      if (pieces.of[v] != v || fates[v] == 0) return;
      if (choices[v] == 0) return team.store(counts->waiting, 1);
      list.push(offer_of(v, static_cast<Part>(low_half(choices[v]) ^ hash(seed, v)),
                         float_of(high_half(heft(v)) & 0x7FFFFFFFU)));
    });
    list.flush();
  }

  // Pieces with a fixed vertex come first.
  [[nodiscard]] KERF_DEVICE std::uint64_t heft(Vertex piece) const {
    auto size = static_cast<float>(pieces.bundles[piece].vertices) * 0x1p-4F;
    KERF_ROLLED
    for (int c = 0; c < pieces.constraints; ++c)
      size += static_cast<float>(state.goal.normalised_weight(pieces.weight(piece, c), c));
    return join(bits_of(size) | static_cast<std::uint32_t>(pieces.bundles[piece].fixed != kNone) << 31U, piece);
  }
  [[nodiscard]] KERF_DEVICE bool is_anchored(Vertex piece) const {
    const std::uint64_t main = mains[state.labels[piece]];
    return (low_half(main) == static_cast<std::uint32_t>(piece) && main != 0) || pieces.bundles[piece].fixed != kNone;
  }

  [[nodiscard]] KERF_DEVICE bool fits(Vertex piece, Vertex host) const {
    return state.balance.weights().may_take(pieces.items(), piece, state.labels[host]);
  }
  [[nodiscard]] KERF_DEVICE bool may_join(Vertex piece, Vertex host) const {
    return state.labels[host] != state.labels[piece] && (!keeps_ceilings || fits(piece, host)) &&
           (!keeps_floors || state.balance.weights().may_give(pieces.items(), piece, state.labels[piece]));
  }

  // A piece follows the strongest tie of any one of its vertices, to a part with room if there is one.
  template <class Group>
  KERF_DEVICE void choose(Team& team, Group& group, Vertex v) const {
    const Vertex piece = pieces.of[v];
    state.graph.each_edge(group, v, [&](Vertex u, Weight w) {
      if (!may_join(piece, u) || fates[pieces.of[u]] == kLeaves) return;
      // Above 0, because edges of weight 0 connect too.
      const float rating =
          (0x1p-4F + static_cast<float>(w)) * (fits(piece, u) ? 4.0F : 1.0F) * (1 + fraction(hash(derive(seed, v), u)));
      team.atomic_max(choices[piece], join(bits_of(rating), state.labels[u] ^ hash(seed, piece)));
    });
  }
};

struct CommitFragments {
  static constexpr const char* kName = "commit fragments";
  static constexpr bool kHasBarriers = true;

  PartitionState state;
  Bundles pieces;
  MoveList offers;
  std::int32_t epoch;

  KERF_DEVICE void operator()(Team& team) const {
    pieces.commit(team, state, offers, epoch, state.graph.vertices, [](Vertex v) { return v; });
  }
};

struct AbsorptionProgram {
  static constexpr int kRegisters = kMostRegisters;

  OfferFragments offer;
  int most_rounds;

  template <class Runner>
  KERF_ANYWHERE void operator()(Runner& run, int /*member*/) const {
    const PartitionState& state = offer.state;
    const MoveList offers{offer.offers, {&offer.counts.data()->offers, 1}};
    Rounds<Runner> rounds(run, state);
    for (int round = 0; round < most_rounds; ++round) {
      OfferFragments step = offer;
      step.seed = rounds.progress.seed;
      run.step(BundlePieces{state.graph, state.labels, state.goal.fixed, offer.pieces});
      run.step(step);
      const FragmentCounts counts = run.read(offer.counts);
      if (counts.offers == 0) break;
      if (offer.keeps_ceilings) {
        const Terms terms{offer.keeps_floors ? Terms::kWithinBounds : Terms::kWithinCeilings};
        run.step(SelectOffers{
            offers, offer.selection, {offer.pieces.weights, state.balance.weights(), state.labels, terms}, step.seed});
      }
      run.step(CommitFragments{state, offer.pieces, offers, rounds.progress.epoch});
      run.step(AccountForMoves{state});
      rounds.end_round();
      if (!offer.keeps_ceilings && counts.waiting == 0) break;
    }
    rounds.keep_current();
    rounds.finish();
  }
};

}  // namespace

void run_refiner(Executor& exec, const PartitionState& states, const Absorption& settings) {
  const Graph& graph = states.graph;
  const BundleStorage pieces(exec, graph);
  const Buffer<Move> offers(exec, graph.vertices);
  const SelectBuffers selection(exec, states.goal.parts);
  const Buffer<std::uint64_t> mains(exec, states.goal.parts);
  const Buffer<std::int32_t> fates(exec, graph.vertices);
  const Buffer<std::uint64_t> choices(exec, graph.vertices);
  const Index round_work = 2 * graph.all_work() + 4 * Index{graph.vertices};
  for (int member = 0; member < states.members(); ++member) {
    const auto counts = zeros<FragmentCounts>(exec, 1);
    // Where room is scarce, each round may place only a few. Otherwise one round nearly always does.
    const auto rationed_rounds = static_cast<int>(std::clamp<Index>(settings.budget->left() / round_work / 4, 2, 12));
    run_program(exec, "absorb fragments", 1, graph.shape(states.goal.parts),
                AbsorptionProgram{{states.of(member), pieces.view, offers, counts, selection.arrays(), mains, fates,
                                   choices, settings.keeps_ceilings, settings.keeps_floors, 0},
                                  settings.keeps_ceilings ? rationed_rounds : INT32_MAX});
    settings.budget->charge(round_work * download_one(exec, counts.span()).rounds);
  }
}

}  // namespace kerf::KERF_FLAVOUR
