// In each round some vertices sample moves and swaps, and every part takes part in at most one, so each is exact.
#include <algorithm>
#include <bit>

#include "core/keys.hpp"
#include "refine/pack/packer.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

// How a vertex was tied to the parts before the first round. Few vertices move, so it is not kept up to date.
struct Ties {
  float own;
  float other;
  Part other_part;

  [[nodiscard]] KERF_DEVICE float loss(Part to) const { return own - (to == other_part ? other : 0); }
};

struct Trade {
  Part to;
  Vertex partner;  // kNone for a move.
};

// The change in what parts miss, in order of priority. Weights are squared, so that evening out counts as progress.
struct Change {
  int empty_parts = 0;
  double over = 0;
  double under = 0;

  [[nodiscard]] KERF_DEVICE double relief() const {
    return empty_parts != 0 ? -empty_parts : over != 0 ? -over : -under;
  }
};

// The last round in which each of the first three was seen.
struct Sightings {
  std::int32_t miss;
  std::int32_t lack;  // A part that is empty or too light.
  std::int32_t progress;
  Sum draws;  // In all rounds.
};

struct Exchange {
  static constexpr int kMostRounds = 4096;
  static constexpr int kPatience = 16;
  static constexpr int kIdleBeforeDrifting = 3;
  static constexpr int kSwapsSampled = 6;
  static constexpr std::uint8_t kLacks = 2;
  static constexpr double kWorthOfRoom = 1.0 / 16;
  static constexpr std::uint64_t kNoBid = ~std::uint64_t{0};

  Graph graph;
  Goal goal;
  PartWeights part_weights;
  bool with_floors;
  std::uint32_t seed;
  Span<const Index> order;
  int order_bits;
  Index bidders;  // In each round.
  Sum most_draws;
  Span<Part> labels;
  Span<Ties> ties;
  Span<Trade> trades;
  Span<std::uint64_t> own_bids;  // Per part, the best of its vertices' trades.
  Span<std::uint64_t> all_bids;  // Per part, the best of those that involve it.
  Span<std::uint8_t> unbalanced;
  Span<Sightings> seen;

  KERF_DEVICE void operator()(Team& team) const {
    find_ties(team);
    for (int round = 1; round <= kMostRounds; ++round) {
      const std::uint32_t salt = derive(seed, round);
      survey(team, round);
      team.sync();
      const int idle = round - 1 - seen->progress;
      if (seen->miss != round || idle >= kPatience || (seen->draws >= most_draws && round > kPatience)) return;
      const bool all_may_give = seen->lack == round;
      Sum draws = 0;
      team.each(bidders, [&](Index i) {
        const Index position = position_of(i, salt);
        if (all_may_give || unbalanced[labels[order[position]]] != 0)
          draws += bid(team, position, salt, idle >= kIdleBeforeDrifting);
      });
      team.sync();
      team.fold_sum(seen->draws, draws + (team.leader() ? bidders / 4 + goal.parts : 0));
      team.each(goal.parts, [&](Part part) {
        if (own_bids[part] == kNoBid) return;
        team.atomic_min(all_bids[part], own_bids[part]);
        team.atomic_min(all_bids[trades[low_half(own_bids[part]) ^ salt].to], own_bids[part]);
      });
      team.sync();
      team.each(goal.parts, [&](Part part) { carry_out(team, part, salt, round); });
      team.sync();
    }
  }

  // The heaviest vertices are rare and matter most, so they make up a quarter of the bidders. Each of the others stands
  // for a stretch of the order.
  [[nodiscard]] KERF_DEVICE Index position_of(Index bidder, std::uint32_t salt) const {
    const Index heavy = bidders / 4;
    if (bidder < heavy || bidders == order.size()) return bidder;
    const Index stretch = (order.size() - heavy) / (bidders - heavy);
    const Index longer = (order.size() - heavy) % (bidders - heavy);
    const Index i = bidder - heavy;
    return heavy + i * stretch + lesser(i, longer) +
           below(static_cast<std::uint32_t>(stretch + static_cast<Index>(i < longer)), hash(~salt, low_half(i)));
  }

  KERF_DEVICE void find_ties(Team& team) const {
    graph.each_vertex(team, [&](auto& group, Vertex v) {
      Favourite other(hash(seed, v));
      Weight own = 0;
      group.template tally<Weight>(
          graph.degree(v),
          [&](auto&& add) { graph.each_edge(group, v, [&](Vertex u, Weight w) { add(labels[u], w); }); },
          [&](Part part, Weight connection, Vertex /*slot*/) {
            if (part == labels[v]) {
              own = connection;
            } else {
              other.offer(part, static_cast<float>(connection));
            }
          });
      other.agree(group);
      own = group.sum(own);
      if (group.leader()) ties[v] = {static_cast<float>(own), other.rating(), other.id()};
    });
  }

  KERF_DEVICE void survey(Team& team, int round) const {
    team.each(goal.parts, [&](Part part) {
      bool lacks = part_weights.lacks_vertex(part);
      bool over = false;
      for (int c = 0; c < graph.constraints; ++c) {
        over |= part_weights.room(part, c) < 0;
        lacks |= with_floors && part_weights.spare(part, c) < 0;
      }
      own_bids[part] = all_bids[part] = kNoBid;
      unbalanced[part] = lacks ? kLacks : static_cast<std::uint8_t>(over);
      if (over || lacks) team.store(seen->miss, round);
      if (lacks) team.store(seen->lack, round);
    });
  }

  // How the square of a miss changes when `capacity` falls by `taken`.
  [[nodiscard]] KERF_DEVICE double growth(Sum capacity, Sum taken, int c) const {
    const Sum before = greater<Sum>(-capacity, 0);
    const Sum after = greater<Sum>(taken - capacity, 0);
    const double unit = goal.weight_scales.empty() ? 1 : goal.weight_scales[c];
    return static_cast<double>(after - before) * static_cast<double>(after + before) * (unit * unit);
  }

  // A part that is light in one weight can be filled only if it has room in the others, so making room counts too.
  [[nodiscard]] KERF_DEVICE double crowding(Part part, Sum taken, int c) const {
    if (unbalanced[part] != kLacks) return 0;
    return kWorthOfRoom * growth(part_weights.bounds(part, c).target - part_weights.weight(part, c), taken, c);
  }

  [[nodiscard]] KERF_DEVICE Change change_by(Vertex v, Part from, Trade trade) const {
    Change change;
    if (trade.partner == kNone) {
      change.empty_parts = static_cast<int>(part_weights.vertices(from) == 1 && part_weights.needs_vertex(from)) -
                           static_cast<int>(part_weights.lacks_vertex(trade.to));
    }
    for (int c = 0; c < graph.constraints; ++c) {
      const Sum flow = graph.weight(v, c) - (trade.partner == kNone ? 0 : graph.weight(trade.partner, c));
      change.over += growth(part_weights.room(from, c), -flow, c) + growth(part_weights.room(trade.to, c), flow, c);
      if (!with_floors) continue;
      change.under += growth(part_weights.spare(from, c), flow, c) + growth(part_weights.spare(trade.to, c), -flow, c);
      if (graph.constraints > 1) change.under += crowding(from, -flow, c) + crowding(trade.to, flow, c);
    }
    return change;
  }

  // Whether a trade hands a miss on to the other part, which may have better ways to be rid of it.
  [[nodiscard]] KERF_DEVICE bool drifts(Vertex v, Part from, Trade trade) const {
    for (int c = 0; c < graph.constraints; ++c) {
      const Sum flow = graph.weight(v, c) - (trade.partner == kNone ? 0 : graph.weight(trade.partner, c));
      if (flow > 0 ? part_weights.room(from, c) < 0 : flow < 0 && with_floors && part_weights.spare(from, c) < 0)
        return true;
    }
    return false;
  }

  // Partners lie at distances in `order` that are spread over all magnitudes, so both rare heavy vertices and small
  // differences in weight are found.
  [[nodiscard]] KERF_DEVICE Trade sample(Index position, int draw, std::uint32_t hashed) const {
    if (draw == 0) return {ties[order[position]].other_part, kNone};
    if (draw == 1) return {static_cast<Part>(below(goal.parts, hashed)), kNone};
    const Index distance = 1 + (hash(1, hashed) >> (31 - below(order_bits, hashed)));
    const Index other = draw % 2 == 0 ? position + distance : position - distance;
    if (other < 0 || other >= order.size()) return {kNone, kNone};
    return {labels[order[other]], static_cast<Vertex>(order[other])};
  }

  // Returns the number of trades that it has drawn.
  KERF_DEVICE int bid(Team& team, Index position, std::uint32_t salt, bool may_drift) const {
    const auto v = static_cast<Vertex>(order[position]);
    const Part from = labels[v];
    std::uint64_t best = kNoBid;
    const int draws = 2 + (unbalanced[from] != 0 ? kSwapsSampled : 0);
    for (int draw = 0; draw < draws; ++draw) {
      const Trade trade = sample(position, draw, derive(salt + draw, v));
      if (trade.to == kNone || trade.to == from) continue;
      const Change change = change_by(v, from, trade);
      const double relief = change.relief();
      if (relief < 0 || (relief == 0 && !(may_drift && drifts(v, from, trade)))) continue;
      const double loss = ties[v].loss(trade.to) + (trade.partner == kNone ? 0 : ties[trade.partner].loss(from));
      // Two bits of rank, by what the trade repairs, and then the loss for each unit of that.
      const std::uint32_t rank = change.empty_parts < 0 ? 0 : change.over < 0 ? 1 : relief > 0 ? 2 : 3;
      const double price = relief == 0 ? 0 : (greater(loss, 0.0) + 0.25) / relief;
      const std::uint64_t key = join(rank << 30U | bits_of(static_cast<float>(price)) >> 1U, v ^ salt);
      if (key >= best) continue;
      best = key;
      trades[v] = trade;
    }
    if (best != kNoBid) team.atomic_min(own_bids[from], best);
    return draws;
  }

  KERF_DEVICE void move(Vertex v, Part from, Part to) const {
    part_weights.add_alone(graph, v, from, -1);
    part_weights.add_alone(graph, v, to, 1);
    labels[v] = to;
    ties[v] = {0, ties[v].own, from};
  }

  KERF_DEVICE void carry_out(Team& team, Part from, std::uint32_t salt, int round) const {
    const std::uint64_t key = own_bids[from];
    if (key == kNoBid || all_bids[from] != key) return;
    const auto v = static_cast<Vertex>(low_half(key) ^ salt);
    const Trade trade = trades[v];
    if (all_bids[trade.to] != key) return;
    if (change_by(v, from, trade).relief() > 0) team.store(seen->progress, round);
    move(v, from, trade.to);
    if (trade.partner != kNone) move(trade.partner, trade.to, from);
  }
};

}  // namespace

void Packer::exchange(Span<Part> labels, const ExchangeEffort& effort, WorkBudget& budget, std::uint32_t seed) const {
  constexpr Index kWorkPerDraw = 12;
  constexpr Index kFewTrades = 32;
  constexpr Index kDrawsPerTrade = 6;  // Of each bidder, since a part trades once in a round.
  const Index parts = goal_.parts;
  const auto most_draws = static_cast<Index>(effort.share * static_cast<double>(budget.left())) / kWorkPerDraw;
  // Fewer bidders choose worse trades, which is better than stopping short.
  const Index fewest = effort.trades > kFewTrades ? 256 + 8 * parts : 1024 + 16 * parts;
  const Index affordable = most_draws / (kDrawsPerTrade * std::max(effort.trades, kFewTrades));
  const Index bidders = std::min<Index>(free_count_, std::clamp(affordable, fewest, 4096 + 512 * parts));
  const Buffer<Ties> ties(exec_, graph_.vertices);
  const Buffer<Trade> trades(exec_, graph_.vertices);
  const Buffer<std::uint64_t> own_bids(exec_, goal_.parts);
  const Buffer<std::uint64_t> all_bids(exec_, goal_.parts);
  const Buffer<std::uint8_t> unbalanced(exec_, goal_.parts);
  const auto seen = zeros<Sightings>(exec_, 1);
  const auto order_bits = static_cast<int>(std::bit_width(static_cast<std::uint32_t>(free_count_)));
  weigh(exec_, graph_, labels, part_weights_);
  exec_.launch("exchange vertices", graph_.shape(goal_.parts),
               Exchange{graph_, goal_, part_weights_, effort.with_floors, seed, free_vertices(), order_bits, bidders,
                        most_draws, labels, ties, trades, own_bids, all_bids, unbalanced, seen});
  budget.charge(2 * graph_.all_work() + kWorkPerDraw * download_one(exec_, seen.span()).draws);
}

}  // namespace kerf::KERF_FLAVOUR
