// The classic packings: LPT (Graham, 1969) and first-fit decreasing (Johnson, 1973). Each choice depends on all earlier
// ones, so one lane makes them. Bundling keeps their number down, and here a vertex is an item.
#include <bit>

#include "refine/pack/bundling.hpp"
#include "refine/pack/packer.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

// A binary tree over the parts in heap order. Each node holds, per constraint, the most room of a part below it.
struct RoomTree {
  static constexpr Sum kClosed = -(Sum{1} << 62);

  Graph graph;
  Goal goal;
  Index leaves;
  Span<Sum> rooms;

  [[nodiscard]] KERF_DEVICE Sum& room(Index node, int c) const { return rooms[node * graph.constraints + c]; }

  KERF_DEVICE void refresh(Index node) const {
    for (int c = 0; c < graph.constraints; ++c) room(node, c) = greater(room(2 * node, c), room(2 * node + 1, c));
  }

  // The least room that v would leave in a constraint in which it has weight: exact at a leaf, else an upper bound.
  [[nodiscard]] KERF_DEVICE Sum margin(Index node, Vertex v) const {
    if (room(node, 0) == kClosed) return kClosed;
    Sum least = -kClosed;
    for (int c = 0; c < graph.constraints; ++c) {
      if (graph.weight(v, c) == 0) continue;
      const Sum left = room(node, c) - graph.weight(v, c);
      least = lesser(least, left < 0 ? -goal.normalised_weight(-left, c) : goal.normalised_weight(left, c));
    }
    return least;
  }

  // The first part from `from` on whose margin is at least `wanted`, or kNone.
  [[nodiscard]] KERF_DEVICE Part first(Vertex v, Sum wanted, Part from = 0) const {
    if (from == leaves) return kNone;
    for (Index node = from == 0 ? 1 : leaves + from;;) {
      if (margin(node, v) >= wanted) {
        if (node >= leaves) return static_cast<Part>(node - leaves);
        node *= 2;
        continue;
      }
      while (node % 2 == 1) node /= 2;
      if (node++ == 0) return kNone;
    }
  }

  // With one constraint, the descent alone finds it.
  [[nodiscard]] KERF_DEVICE Part roomiest(Vertex v) const {
    Index node = 1;
    while (node < leaves) node = 2 * node + static_cast<Index>(margin(2 * node + 1, v) > margin(2 * node, v));
    auto best = static_cast<Part>(node - leaves);
    for (Part part = kNone; (part = first(v, margin(leaves + best, v) + 1, part + 1)) != kNone;) best = part;
    return best;
  }
};

struct PackGreedily {
  RoomTree tree;
  PartWeights part_weights;  // Starts with the fixed vertices.
  PackingRule rule;
  Span<const std::uint8_t> is_light;
  Span<Part> labels;
  Span<Part> choices;
  Span<Vertex> places;  // Per part; all 0 between runs of equal weights.

  KERF_DEVICE void operator()(Team& team) const {
    if (!team.leader()) return;
    const Vertex placed = place_all();
    Index loads = 0;
    for (Index width = tree.leaves; width > 0; width /= 2) loads += 2 * Index{placed};  // Down the tree, and up.
    team.note_chain(loads);
    for (Vertex begin = 0, end = 0; begin < placed; begin = end) {
      while (end < placed && weigh_the_same(begin, end)) ++end;
      share_out(begin, end);
    }
  }

  [[nodiscard]] KERF_DEVICE bool weigh_the_same(Vertex u, Vertex v) const {
    for (int c = 0; c < part_weights.constraints; ++c) {
      if (tree.graph.weight(u, c) != tree.graph.weight(v, c)) return false;
    }
    return true;
  }
  [[nodiscard]] KERF_DEVICE bool weightless(Vertex v) const {
    for (int c = 0; c < part_weights.constraints; ++c) {
      if (tree.graph.weight(v, c) > 0) return false;
    }
    return true;
  }

  [[nodiscard]] KERF_DEVICE bool fits_target(Vertex v) const {
    for (int c = 0; c < part_weights.constraints; ++c) {
      const Sum room = part_weights.bounds(labels[v], c).target - part_weights.weight(labels[v], c);
      if (tree.graph.weight(v, c) > greater<Sum>(room, 0)) return false;
    }
    return true;
  }

  KERF_DEVICE void set_leaf(Part part, bool only_empty_parts) const {
    const bool open = part < part_weights.parts && (!only_empty_parts || part_weights.lacks_vertex(part));
    for (int c = 0; c < part_weights.constraints; ++c) {
      Sum room = RoomTree::kClosed;
      if (open && rule == PackingRule::kFurthestBehind) {
        room = part_weights.bounds(part, c).target - part_weights.weight(part, c);
      } else if (open) {
        room = part_weights.room(part, c);
      }
      tree.room(tree.leaves + part, c) = room;
    }
  }

  KERF_DEVICE void plant_tree(bool only_empty_parts) const {
    for (Part part = 0; part < tree.leaves; ++part) set_leaf(part, only_empty_parts);
    for (Index node = tree.leaves - 1; node > 0; --node) tree.refresh(node);
  }

  [[nodiscard]] KERF_DEVICE Part choose(Vertex v) const {
    const bool may_stay = rule == PackingRule::kStay || weightless(v) || (is_light[v] != 0 && fits_target(v));
    if (may_stay && tree.margin(tree.leaves + labels[v], v) >= 0) return labels[v];
    const Part part = rule == PackingRule::kFirstFit ? tree.first(v, 0) : kNone;
    return part == kNone ? tree.roomiest(v) : part;
  }

  // Returns how many vertices got a choice. The others are weightless, and stay.
  [[nodiscard]] KERF_DEVICE Vertex place_all() const {
    const Vertex count = tree.graph.vertices;
    Part empty_parts = 0;
    for (Part part = 0; part < part_weights.parts; ++part)
      empty_parts += static_cast<Part>(part_weights.lacks_vertex(part));
    bool only_empty_parts = false;
    Vertex position = 0;
    for (; position < count && (empty_parts > 0 || !weightless(position)); ++position) {
      const bool each_must_fill_a_part = count - position <= empty_parts;
      if (position == 0 || each_must_fill_a_part != only_empty_parts) plant_tree(each_must_fill_a_part);
      only_empty_parts = each_must_fill_a_part;
      const Part part = choices[position] = choose(position);
      empty_parts -= static_cast<Part>(part_weights.lacks_vertex(part));
      part_weights.add_alone(tree.graph, position, part, 1);
      set_leaf(part, only_empty_parts);
      for (Index node = (tree.leaves + part) / 2; node > 0; node /= 2) tree.refresh(node);
    }
    return position;
  }

  // Deals the places that were chosen for a run of equal weights, first to the vertices that already hold one.
  KERF_DEVICE void share_out(Vertex begin, Vertex end) const {
    for (Vertex i = begin; i < end; ++i) ++places[choices[i]];
    for (Vertex i = begin; i < end; ++i) {
      Part& label = labels[i];
      if (places[label] > 0) {
        --places[label];
      } else {
        label = kNone;
      }
    }
    for (Vertex i = begin, open = begin; i < end; ++i) {
      if (labels[i] != kNone) continue;
      while (places[choices[open]] == 0) ++open;
      --places[choices[open]];
      labels[i] = choices[open];
    }
  }
};

}  // namespace

void Packer::pack(Span<Part> labels, PackingRule rule) const {
  if (free_count_ == 0) return;
  const Items items = bundle_light_vertices(exec_, graph_, goal_, free_vertices(), labels);
  const auto leaves = static_cast<Index>(std::bit_ceil(static_cast<std::uint32_t>(goal_.parts)));
  const Buffer<Sum> rooms(exec_, 2 * leaves * graph_.constraints);
  const Buffer<Part> choices(exec_, items.labels.size());
  const auto places = zeros<Vertex>(exec_, goal_.parts);
  weigh(exec_, graph_, goal_.fixed, part_weights_);
  exec_.launch("pack greedily", {.work = 1},
               PackGreedily{{items.graph.view, goal_, leaves, rooms},
                            part_weights_,
                            rule,
                            items.is_light,
                            items.labels,
                            choices,
                            places});
  unbundle(exec_, items, labels);
}

}  // namespace kerf::KERF_FLAVOUR
