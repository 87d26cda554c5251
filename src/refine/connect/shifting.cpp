// A round of moves that adds no piece, whichever of them are granted.
//
// Boundary vertices, no two of them adjacent, are nominated and taken out of the graph. The largest fragment that is
// left of a piece is its core, and stays. Each nominee next to its core forms a bundle with fragments that it cut off,
// so the bundle hangs on the core if it stays, and it may move to a part whose core it touches.
//
// Only the parts with a nominee are searched, so the last rounds, in which few parts are in need, are cheap.
#include "refine/connect/shifting.hpp"

#include "refine/connect/bundles.hpp"
#include "refine/rounds.hpp"
#include "refine/transfers.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

constexpr std::int32_t kNoRoute = 1 << 30;
// After this many, a part in need deals with any neighbour.
constexpr std::int32_t kSetbacksBeforeDetour = 3;
// Each part hashes its neighbours twice into this many slots, so a route seldom lacks a link, and never for long.
constexpr Index kAdjacencySlots = 32;

struct PartRoute {
  std::int32_t distance;  // To a part with capacity.
  std::int32_t setbacks;  // About how many rounds it has been in need without a transfer.
  std::int32_t has_nominee;
};

struct Prospect {
  std::uint64_t owner;  // The rank of the nominee that takes a fragment along.
  Sum gain;
  Sum migrating;
  std::int32_t touches_core;
  std::int32_t is_barred;
};

// All 0 between rounds, but for the work.
struct ShiftCounts {
  Sum work;
  Sum entries;  // In the rows that were eligible.
  std::uint64_t worst_miss;
  Vertex nominees;
  Vertex involved;
  Vertex members;
  Vertex offers;
  Vertex last_pass;  // That shortened a route.
};

enum class Role : std::uint8_t { kStays, kNominee, kWithdrawn };

// Between rounds every vertex stays, and is in no bundle.
struct ShiftRound {
  static constexpr bool kHasBarriers = true;

  PartitionState state;
  Bundles bundles;
  Span<ShiftCounts> counts;
  Span<PartRoute> routes;
  Span<Role> roles;
  Span<Vertex> nominees;  // With the vertices that a neighbour outranked.
  Span<Vertex> involved;  // The vertices of the parts with a nominee.
  Span<Vertex> members;   // Those of them outside a core.
  Span<Prospect> prospects;
  Span<Move> offers;
  Terms terms;
  std::uint32_t seed;

  [[nodiscard]] KERF_DEVICE Sum capacity(Part part) const { return terms.capacity(state.balance.weights(), part); }
  [[nodiscard]] KERF_DEVICE Part in_need(Part from, Part to) const { return terms.kind == Terms::kRelief ? from : to; }
  [[nodiscard]] KERF_DEVICE Part helping(Part from, Part to) const { return terms.kind == Terms::kRelief ? to : from; }
  [[nodiscard]] KERF_DEVICE std::uint64_t rank(Vertex v) const { return join(state.nodes[v].priority, v); }
  [[nodiscard]] KERF_ANYWHERE MoveList offer_list() const { return {offers, {&counts.data()->offers, 1}}; }

  // body(v, u) for each neighbour u in the same part, of the nominated vertices v that have that role.
  template <class Body>
  KERF_DEVICE void each_inner_edge(Team& team, Role role, Body&& body) const {
    const auto row = [&](Vertex i) { return roles[nominees[i]] == role ? state.graph.row(nominees[i]) : Row{}; };
    team.each_row(counts->nominees, row, [&](auto& group, Vertex v) {
      state.graph.each_edge(group, v, [&](Vertex u, Weight /*w*/) {
        if (state.labels[u] == state.labels[v]) body(v, u);
      });
    });
  }
};

// Looks up which parts touch. With `is_first` it also prepares the rounds.
struct ListAdjacentParts : ShiftRound {
  static constexpr const char* kName = "list adjacent parts";

  Span<Part> adjacent;
  SelectArrays selection;
  bool is_first;

  KERF_DEVICE void operator()(Team& team) const {
    if (is_first) {
      selection.clear(team);
      team.each(routes.size(), [&](Index part) { routes[part] = {}; });
      team.each(state.graph.vertices, [&](Vertex v) {
        roles[v] = Role::kStays;
        bundles.of[v] = kNone;
      });
    }
    team.each(adjacent.size(), [&](Index i) { adjacent[i] = kNone; });
    team.sync();
    const auto row = [&](Vertex i) { return state.graph.row(state.boundary[i].vertex); };
    team.each_row(state.totals()->boundary, row, [&](auto& group, Vertex v) {
      const Part part = state.labels[v];
      state.graph.each_edge(group, v, [&](Vertex u, Weight /*w*/) {
        const Part other = state.labels[u];
        if (other == part) return;
        const std::uint32_t hashed = hash(seed + part, other);
        team.atomic_max(adjacent[part * kAdjacencySlots + hashed % kAdjacencySlots], other);
        team.atomic_max(adjacent[part * kAdjacencySlots + below(kAdjacencySlots, hashed)], other);
      });
    });
  }
};

// Picks the constraint with the worst miss, and finds the distance from each part to one with capacity in it. Links
// have random lengths, so that a route which is blocked is not tried for ever.
struct FindRoutes : ShiftRound {
  static constexpr const char* kName = "find routes";

  Span<const Part> adjacent;

  KERF_DEVICE void operator()(Team& team) const {
    team.each(state.goal.parts, [&](Part part) {
      for (int c = 0; c < bundles.constraints; ++c) {
        const Sum miss = -terms.capacity(state.balance.weights(), part, c);
        if (miss > 0) team.atomic_max(counts->worst_miss, join(low_half(state.goal.normalised_weight(miss, c)), c));
      }
    });
    team.sync();
    team.each(state.goal.parts, [&](Part part) {
      PartRoute& route = routes[part];
      route.distance = capacity(part) > 0 ? route.setbacks : kNoRoute;
      route.setbacks = capacity(part) < 0 ? lesser(route.setbacks + 1, 16) : greater(route.setbacks - 1, 0);
    });
    for (Vertex pass = 0; counts->last_pass == pass;) {
      team.sync();
      ++pass;
      team.each(state.goal.parts, [&](Part part) { relax(team, part, pass); });
      team.sync();
    }
  }

  KERF_DEVICE void relax(Team& team, Part part, Vertex pass) const {
    if (capacity(part) > 0) return;
    std::int32_t distance = kNoRoute;
    for (Index slot = part * kAdjacencySlots; slot < (part + 1) * kAdjacencySlots; ++slot) {
      const Part other = adjacent[slot];
      if (other == kNone) continue;
      const auto length = static_cast<std::int32_t>(2 + below(3, hash(seed + part, other))) + routes[part].setbacks;
      distance = lesser(distance, team.load(routes[other].distance) + length);
    }
    if (distance >= team.load(routes[part].distance)) return;
    team.store(routes[part].distance, distance);
    team.store(counts->last_pass, pass);
  }
};

struct Nominate : ShiftRound {
  static constexpr const char* kName = "nominate";

  float turnout;

  KERF_DEVICE void operator()(Team& team) const {
    const Graph& graph = state.graph;
    Appender<Vertex> list(team, nominees, counts->nominees);
    const auto eligible = [&](Vertex i) {
      const Vertex v = state.boundary[i].vertex;
      const Part part = state.settle(v).label;
      const bool content = terms.kind == Terms::kRelief && capacity(part) >= 0;
      return content || state.goal.is_fixed(v) || fraction(hash(~seed, v)) >= turnout ? Row{} : graph.row(v);
    };
    Sum entries = 0;
    team.each_row(state.totals()->boundary, eligible, [&](auto& group, Vertex v) {
      if (group.leader()) entries += graph.degree(v);
      nominate(group, list, v);
    });
    team.fold_sum(counts->entries, entries);
    list.flush();
    team.sync();
    const auto nominated = [&](Vertex i) { return graph.row(nominees[i]); };
    team.each_row(counts->nominees, nominated, [&](auto& group, Vertex v) {
      bool outranked = false;
      graph.each_edge(group, v, [&](Vertex u, Weight /*weight*/) { outranked |= rank(u) > rank(v); });
      if (group.any(outranked) || !group.leader()) return;
      roles[v] = Role::kNominee;
      team.store(routes[state.labels[v]].has_nominee, 1);
    });
  }

  [[nodiscard]] KERF_DEVICE bool is_open(Vertex v, Part from, Part to) const {
    if (to == from) return false;
    if (!terms.balances()) return state.balance.weights().may_take(state.graph, v, to);
    const PartRoute& needy = routes[in_need(from, to)];
    return capacity(in_need(from, to)) < 0 && (routes[helping(from, to)].distance < needy.distance ||
                                               (needy.setbacks > kSetbacksBeforeDetour && needy.distance < kNoRoute));
  }

  template <class Group>
  KERF_DEVICE void nominate(Group& group, Appender<Vertex>& list, Vertex v) const {
    const Graph& graph = state.graph;
    const Part from = state.labels[v];
    bool any_open = false;
    graph.each_edge(group, v, [&](Vertex u, Weight /*w*/) { any_open |= is_open(v, from, state.labels[u]); });
    if (!group.any(any_open)) return;
    Favourite best(hash(seed, v));
    Weight inner = 0;
    group.template tally<Weight>(
        graph.degree(v),
        [&](auto&& add) {
          graph.each_edge(group, v, [&](Vertex u, Weight w) { add(state.labels[u], greater<Weight>(w, 1)); });
        },
        [&](Part part, Weight connection, Vertex /*slot*/) {
          if (part == from) inner = connection;
          if (is_open(v, from, part)) best.offer(part, static_cast<float>(connection));
        });
    best.agree(group);
    const float gain = best.rating() - static_cast<float>(group.sum(inner));
    if (!group.leader() || (!terms.balances() && gain < 0)) return;
    state.nodes[v].priority = (ordered_bits(gain) & 0xFFFF0000U) | (hash(seed, v) >> 16U);
    state.nodes[v].wish = best.id();
    list.push(v);
  }
};

// Leaves each member's fragment in `bundles.of`, and kNone for the cores.
struct FindCores : ShiftRound {
  static constexpr const char* kName = "find cores";

  Span<Vertex> pieces;        // A forest over the fragments and the nominees.
  Span<std::uint64_t> cores;  // Per piece.

  KERF_DEVICE void operator()(Team& team) const {
    const PieceForest piece_forest{pieces};
    find_fragments(team);
    each_inner_edge(team, Role::kNominee, [&](Vertex v, Vertex u) { piece_forest.join(team, bundles.of[u], v); });
    team.sync();
    team.each(counts->involved, [&](Vertex i) {
      const Vertex v = involved[i];
      if (bundles.of[v] != v) return;
      const Vertex piece = piece_forest.root(team, v);
      team.atomic_min(pieces[v], piece);
      if (roles[v] != Role::kStays) return;
      const Bundle fragment = bundles.bundles[v];
      team.atomic_max(cores[piece],
                      join(fragment.vertices | static_cast<std::uint32_t>(fragment.fixed != kNone) << 31U, v));
    });
    team.sync();
    Appender<Vertex> list(team, members, counts->members);
    team.each(counts->involved, [&](Vertex i) {
      const Vertex v = involved[i];
      const Vertex fragment = bundles.of[v];
      if (roles[v] == Role::kStays && low_half(cores[pieces[fragment]]) == static_cast<std::uint32_t>(fragment)) {
        bundles.of[v] = kNone;
        return;
      }
      bundles.open(v);
      prospects[v] = {};
      list.push(v);
    });
    list.flush();
  }

  // Ends in a sync.
  KERF_DEVICE void find_fragments(Team& team) const {
    const Graph& graph = state.graph;
    const PieceForest forest{bundles.of};
    Appender<Vertex> list(team, involved, counts->involved);
    team.each(counts->nominees == 0 ? 0 : graph.vertices, [&](Vertex v) {
      if (routes[state.labels[v]].has_nominee == 0) return;
      bundles.of[v] = pieces[v] = v;
      bundles.bundles[v] = {0, kNone, kNone};
      cores[v] = 0;
      list.push(v);
    });
    list.flush();
    team.sync();
    const auto kept = [&](Vertex i) { return roles[involved[i]] == Role::kStays ? graph.row(involved[i]) : Row{}; };
    team.each_row(counts->involved, kept, [&](auto& group, Vertex v) {
      graph.each_edge(group, v, [&](Vertex u, Weight /*w*/) {
        if (u < v && state.labels[u] == state.labels[v] && roles[u] == Role::kStays) forest.join(team, u, v);
      });
    });
    team.sync();
    team.each(counts->involved, [&](Vertex i) {
      const Vertex v = involved[i];
      const Vertex fragment = forest.root(team, v);
      team.atomic_min(bundles.of[v], fragment);
      bundles.count(team, state.goal.fixed, fragment, v);
    });
    team.sync();
  }
};

struct FormBundles : ShiftRound {
  static constexpr const char* kName = "form bundles";

  KERF_DEVICE void operator()(Team& team) const {
    const auto nominee = [&](Vertex i) {
      return roles[nominees[i]] == Role::kNominee ? state.graph.row(nominees[i]) : Row{};
    };
    team.each_row(counts->nominees, nominee, [&](auto& group, Vertex v) {
      bool hangs_on_core = false;
      state.graph.each_edge(group, v, [&](Vertex u, Weight /*w*/) {
        hangs_on_core |= state.labels[u] == state.labels[v] && bundles.of[u] == kNone;
      });
      if (!group.any(hangs_on_core) && group.leader()) roles[v] = Role::kWithdrawn;
    });
    team.sync();
    // The other nominees rejoin their fragments, none of which is a core.
    const PieceForest fragments{bundles.of};
    each_inner_edge(team, Role::kWithdrawn, [&](Vertex v, Vertex u) { fragments.join(team, u, v); });
    team.sync();
    team.each(counts->members, [&](Vertex i) {
      const Vertex v = members[i];
      team.atomic_min(bundles.of[v], fragments.root(team, v));
      if (roles[v] == Role::kNominee) prospects[v].owner = rank(v);
    });
    team.sync();
    each_inner_edge(team, Role::kNominee, [&](Vertex v, Vertex u) {
      if (bundles.of[u] != kNone) team.atomic_max(prospects[bundles.of[u]].owner, rank(v));
    });
    team.sync();
    team.each(counts->members, [&](Vertex i) {
      const Vertex v = members[i];
      const std::uint64_t owner = prospects[bundles.of[v]].owner;
      bundles.of[v] = owner == 0 ? kNone : static_cast<Vertex>(low_half(owner));
      if (owner != 0) bundles.weigh(team, state.graph, state.goal.fixed, v);
    });
  }
};

struct OfferBundles : ShiftRound {
  static constexpr const char* kName = "offer bundles";

  Contacts contacts;

  KERF_DEVICE void operator()(Team& team) const {
    const Graph& graph = state.graph;
    const Goal& goal = state.goal;
    const auto bundled = [&](Vertex i) { return bundles.of[members[i]] == kNone ? Row{} : graph.row(members[i]); };
    team.each_row(counts->members, bundled, [&](auto& group, Vertex v) {
      const Vertex bundle = bundles.of[v];
      const Part from = state.labels[v];
      const Part to = state.nodes[bundle].wish;
      Sum gain = 0;
      graph.each_edge(group, v, [&](Vertex u, Weight w) {
        const Part part = state.labels[u];
        if (bundles.of[u] != bundle) gain += w * (goal.distance(from, part) - goal.distance(to, part));
        if (bundles.of[u] == kNone && part == to) team.store(prospects[bundle].touches_core, 1);
        if (!contacts.allow(to, part)) team.store(prospects[bundle].is_barred, 1);
      });
      if (gain != 0) team.atomic_add(prospects[bundle].gain, gain);
      if (!group.leader() || goal.home.empty()) return;
      team.atomic_add(prospects[bundle].migrating, goal.migrated(graph, v, to) - goal.migrated(graph, v, from));
    });
    team.sync();
    Appender<Move> list = offer_list().appender(team);
    team.each(counts->nominees, [&](Vertex i) {
      const Vertex v = nominees[i];
      if (roles[v] != Role::kNominee || bundles.bundles[v].fixed != kNone) return;
      if (prospects[v].touches_core != 0 && prospects[v].is_barred == 0) offer(list, v);
    });
    list.flush();
  }

  // About the fourth root, with its sign: it keeps the order, and brings any loss into the range that is rationed.
  KERF_DEVICE static float tamed(float loss) {
    const float root = float_of(((bits_of(loss) & 0x7FFFFFFFU) >> 2U) + (bits_of(1.0F) >> 2U) * 3);
    return loss < 0 ? -root : root;
  }

  KERF_DEVICE void offer(Appender<Move>& list, Vertex v) const {
    const Part from = state.labels[v];
    const Part to = state.nodes[v].wish;
    const bool fits = state.balance.weights().may_take(bundles.items(), v, to);
    const auto loss = static_cast<float>(state.goal.migration_cost * static_cast<double>(prospects[v].migrating) -
                                         static_cast<double>(prospects[v].gain));
    if (!terms.balances()) {
      if (fits && loss <= 0 && state.balance.weights().may_give(bundles.items(), v, from))
        list.push(offer_of(v, to, tamed(loss)));
      return;
    }
    const int c = terms.constraint();
    const auto weight = static_cast<float>(bundles.weight(v, c));
    const float mean = static_cast<float>(state.goal.total_weights[c]) / static_cast<float>(state.graph.vertices);
    const auto need = static_cast<float>(-capacity(in_need(from, to)));
    // A part that makes no headway may overshoot by more and more.
    const auto boldness = static_cast<float>(routes[in_need(from, to)].setbacks - 1);
    const float most =
        greater(static_cast<float>(capacity(helping(from, to))), need + boldness * boldness * greater(mean, need / 4));
    if (weight == 0 || weight > most || (terms.kind == Terms::kFilling && !fits)) return;
    list.push(offer_of(v, to, tamed(loss * mean / lesser(weight, need))));
  }
};

// It also counts the round's work, and clears up after it.
struct CommitBundles : ShiftRound {
  static constexpr const char* kName = "commit bundles";

  std::int32_t epoch;

  KERF_DEVICE void operator()(Team& team) const {
    team.each(terms.balances() ? counts->offers : 0, [&](Vertex i) {
      const Move offer = offers[i];
      if (offer.to != kNone) team.store(routes[in_need(state.labels[offer.vertex], offer.to)].setbacks, 0);
    });
    bundles.commit(team, state, offer_list(), epoch, counts->members, [&](Vertex i) { return members[i]; });
    team.each(routes.size(), [&](Index part) { routes[part].has_nominee = 0; });
    team.each(counts->members, [&](Vertex i) {
      roles[members[i]] = Role::kStays;
      bundles.of[members[i]] = kNone;
    });
    team.sync();
    if (team.leader()) *counts = {counts->work + work_of_round()};
  }

  [[nodiscard]] KERF_DEVICE Sum work_of_round() const {
    const Graph& graph = state.graph;
    const Sum rows = Sum{counts->involved} + 4 * Sum{counts->members} + state.totals()->boundary / 2;
    return 4 * counts->entries + rows * (4 + 3 * graph.entries / graph.vertices / 2) + graph.vertices / 4 +
           8 * kAdjacencySlots * state.goal.parts;
  }
};

struct ShiftingProgram {
  static constexpr int kRegisters = kMostRegisters;
  static constexpr int kRoundsPerAdjacency = 4;

  ShiftRound arrays;
  Span<Part> adjacent;
  Span<Vertex> pieces;
  Span<std::uint64_t> cores;
  SelectArrays selection;
  Contacts contacts;
  int patience;
  int most_rounds;
  int smoothing_rounds;
  Index most_work;

  template <class Runner>
  KERF_ANYWHERE void operator()(Runner& run, int /*member*/) const {
    const PartitionState& state = arrays.state;
    Rounds<Runner> rounds(run, state);
    const Violation& miss = rounds.totals.survey.working;
    if (miss.over == 0 && miss.under == 0) return;
    ShiftRound now = arrays;
    now.terms.kind = Terms::kRelief;
    Violation mark = miss;  // When headway was last made.
    for (int round = 0, idle = 0, smoothed = 0; now.terms.balances() || smoothed++ < smoothing_rounds; ++round) {
      now.seed = rounds.progress.seed;
      if (now.terms.balances()) {
        now.terms.kind = miss.over > 0 ? Terms::kRelief : Terms::kFilling;
        if (round % kRoundsPerAdjacency == 0) run.step(ListAdjacentParts{now, adjacent, selection, round == 0});
        run.step(FindRoutes{now, adjacent});
      }
      // Nominees hide each other, so every other round has only some.
      run.step(Nominate{now, round % 2 == 0 ? 1 : 0.5F});
      run.step(FindCores{now, pieces, cores});
      run.step(FormBundles{now});
      run.step(OfferBundles{now, contacts});
      run.step(SelectOffers{now.offer_list(),
                            selection,
                            {now.bundles.weights, state.balance.weights(), state.labels, now.terms},
                            now.seed});
      run.step(CommitBundles{now, rounds.progress.epoch});
      run.step(AccountForMoves{state});
      rounds.end_round();
      idle += rounds.totals.proposals == 0 ? 2 : 1;
      if (Violation{0, miss.over, miss.under} < Violation{0, mark.over - mark.over / 8, 0} ||
          (miss.over == 0 && miss.under < mark.under - mark.under / 8)) {
        mark = miss;
        idle = 0;
      }
      if ((miss.over == 0 && miss.under == 0) || idle >= patience || round + 1 >= most_rounds ||
          run.read(Span<Sum>(&now.counts.data()->work, 1)) >= most_work) {
        now.terms.kind = Terms::kWithinBounds;
      }
    }
    rounds.finish();
  }
};

}  // namespace

void run_refiner(Executor& exec, const PartitionState& states, const Shifting& settings) {
  const Vertex vertices = states.graph.vertices;
  const Part parts = states.goal.parts;
  const BundleStorage bundles(exec, states.graph);
  const Buffer<PartRoute> routes(exec, parts);
  const Buffer<Part> adjacent(exec, parts * kAdjacencySlots);
  const Buffer<Role> roles(exec, vertices);
  const Buffer<Vertex> lists(exec, 4 * Index{vertices});
  const Buffer<std::uint64_t> cores(exec, vertices);
  const Buffer<Prospect> prospects(exec, vertices);
  const Buffer<Move> offers(exec, vertices);
  const SelectBuffers selection(exec, parts);
  const auto list = [&](int which) { return share_of(lists.span(), which, 4); };
  // A miss is handed from part to part without falling, across up to the square root of their number. Several
  // weights take turns.
  int patience = states.graph.constraints == 1 ? 16 : 48;
  for (Part rest = parts; rest > 64; rest /= 4) patience *= 2;
  // Small graphs have few ways to be balanced, and their rounds are cheap.
  constexpr Vertex kFewVertices = 2000;
  if (vertices < kFewVertices) patience *= 4;
  for (int member = 0; member < states.members(); ++member) {
    const auto counts = zeros<ShiftCounts>(exec, 1);
    const Terms terms{.worst_miss = {&counts.data()->worst_miss, 1}};
    const ShiftRound arrays{states.of(member), bundles.view, counts,    routes, roles, list(0),
                            list(1),           list(2),      prospects, offers, terms, 0};
    const auto most_work = static_cast<Index>(settings.share * static_cast<double>(settings.budget->left()));
    run_program(exec, "shift", 1, states.graph.shape(parts),
                ShiftingProgram{arrays, adjacent, list(3), cores, selection.arrays(), settings.contacts, patience,
                                settings.most_rounds, settings.smoothing_rounds, most_work});
    settings.budget->charge(download_one(exec, counts.span()).work);
  }
}

}  // namespace kerf::KERF_FLAVOUR
