// What a vertex gains by moving to another part.
#pragma once

#include "core/keys.hpp"
#include "partition/goal.hpp"

namespace kerf::KERF_FLAVOUR {

// The best move of a vertex to a neighbouring part.
struct Option {
  Part to = kNone;
  float gain = 0;
};

struct Gains {
  Option best;
  Option admitted;   // The best among the parts that the caller admits.
  float attachment;  // The weight of the vertex's edges within its part.
  Vertex other_parts;
  Sum cut;  // This lane's share.
};

// What the objective loses if v alone moves.
template <class Group>
KERF_DEVICE float exact_gain(Group& group, const Graph& graph, const Goal& goal, Span<const Part> labels, Vertex v,
                             Part to) {
  const Part from = labels[v];
  Sum gain = 0;
  graph.each_edge(
      group, v, [&](Vertex u) { return labels[u]; },
      [&](Part part, Weight w) { gain += w * (goal.distance(from, part) - goal.distance(to, part)); });
  return static_cast<float>(group.sum(gain)) + goal.homing_gain(graph, v, from, to);
}

template <class Group, class Admits>
KERF_DEVICE Gains compute_gains(Group& group, const Graph& graph, const Goal& goal, Span<const Part> labels, Vertex v,
                                std::uint32_t seed, Admits&& admits) {
  const Part from = labels[v];
  const bool plain = goal.tiers.empty() && goal.home.empty();
  Favourite best(hash(seed, graph.name(v)));
  Favourite admitted = best;
  Weight inner = 0;
  Sum cut = 0;
  const Vertex parts = graph.tally_edges(group, v, labels, [&](Part part, Weight connection) {
    const Weight own = connection & -static_cast<Weight>(part == from);
    const Sum traffic = plain ? connection - own : connection * goal.distance(from, part);
    auto rating = static_cast<float>(traffic);
    if (!plain) rating += greater(goal.homing_gain(graph, v, from, part), 0.0F);
    inner += own;
    cut += traffic;
    best.offer(part, rating);
    if (admits(part)) admitted.offer(part, rating);
  });
  best.agree(group);
  admitted.agree(group);
  inner = group.sum(inner);
  const auto attachment = static_cast<float>(inner);
  Gains result{{best.id(), best.rating() - attachment},
               {admitted.id(), admitted.rating() - attachment},
               attachment,
               parts - static_cast<Vertex>(inner > 0),
               cut};
  if (plain || best.id() == kNone) return result;
  // With tiers, the ratings above pick a part but do not price the move.
  result.best.gain = exact_gain(group, graph, goal, labels, v, best.id());
  if (admitted.id() != kNone) result.admitted.gain = exact_gain(group, graph, goal, labels, v, admitted.id());
  return result;
}

}  // namespace kerf::KERF_FLAVOUR
