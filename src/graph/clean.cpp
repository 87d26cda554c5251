#include "graph/clean.hpp"

#include <bit>
#include <limits>
#include <string>

namespace kerf::KERF_FLAVOUR {

// One edge, kept at its lower end. A direction holds 0 if no entry gave it, else twice its weight plus 1.
struct EdgeSlot {
  Vertex upper;  // 0, which is never an upper end, while the slot is free.
  Weight upward;
  Weight downward;

  [[nodiscard]] KERF_DEVICE Weight weight() const { return greater(upward, downward) / 2; }
};

// A hash table per vertex, side by side. It brings both directions of an edge and all their repeats together without
// a sort, whatever the order of the entries.
struct EdgeTable {
  Span<const Offset> starts;
  Span<EdgeSlot> slots;
  bool add_repeats;

  // Claims a slot if the edge has none.
  KERF_DEVICE EdgeSlot& slot(Team& team, Vertex v, Vertex u) const {
    const Vertex upper = greater(v, u);
    const Index begin = starts[lesser(v, u)];
    const Index end = starts[lesser(v, u) + 1];
    Index i = begin + static_cast<Index>((std::uint64_t{hash(0, upper)} * (end - begin)) >> 32U);
    for (;; i = i + 1 == end ? begin : i + 1) {
      Vertex holder = team.load(slots[i].upper);
      if (holder == 0) holder = team.compare_exchange(slots[i].upper, 0, upper);
      if (holder == 0 || holder == upper) return slots[i];
    }
  }

  KERF_DEVICE void add(Team& team, Vertex v, Vertex u, Weight weight) const {
    EdgeSlot& edge = slot(team, v, u);
    Weight& direction = v < u ? edge.upward : edge.downward;
    if (!add_repeats) return team.atomic_max(direction, 2 * weight + 1);
    if (team.compare_exchange(direction, 0, 2 * weight + 1) != 0) team.atomic_add(direction, 2 * weight);
  }

  // body(lower end, slot) for every edge, by one lane each.
  template <class Body>
  KERF_DEVICE void each(Team& team, Body&& body) const {
    team.each_row(
        static_cast<Vertex>(starts.size() - 1),
        [&](Vertex v) {
          return Row{v, starts[v + 1] - starts[v]};
        },
        [&](auto& group, Vertex v) {
          group.each(starts[v], starts[v + 1], [&](Offset i) {
            if (slots[i].upper != 0) body(v, slots[i]);
          });
        });
  }
};

struct EdgeStatistics {
  static constexpr Sum kLastPair = std::numeric_limits<Sum>::max();

  Sum edges;
  Sum directions;
  Sum weight;
  Sum other_than_one;
  Sum longest_row;
  Sum unmatched;  // kLastPair less the first (lister << 32 | listed) whose reverse is missing or differs.
};

// A row's table has a quarter more slots than it can have edges.
Buffer<Offset> lay_out_table(Executor& exec, const Entries& entries) {
  auto buffer = zeros<Offset>(exec, Index{entries.vertices} + 1);
  const auto starts = buffer.span();
  exec.launch("lay out edge table", {.work = entries.vertices + entries.neighbours.size()},
              [=] KERF_DEVICE(Team & team) {
                entries.each(team, [&](Vertex v, Index entry) {
                  const auto u = static_cast<Vertex>(entries.neighbours[entry]);
                  if (u != v) team.atomic_add(starts[lesser(u, v)], 1);
                });
                team.sync();
                team.each(entries.vertices, [&](Vertex v) {
                  const Offset most = lesser<Offset>(starts[v], entries.vertices);
                  starts[v] = most + most / 4;
                });
              });
  exclusive_scan(exec, starts);
  return buffer;
}

EdgeStatistics fill_table(Executor& exec, const Entries& entries, const EdgeTable& table, Span<Offset> degrees) {
  const auto buffer = zeros<EdgeStatistics>(exec, 1);
  const auto statistics = buffer.span();
  exec.launch("fill edge table", {.work = entries.vertices + table.slots.size()}, [=] KERF_DEVICE(Team & team) {
    entries.each(team, [&](Vertex v, Index entry) {
      const auto u = static_cast<Vertex>(entries.neighbours[entry]);
      if (u != v) table.add(team, v, u, static_cast<Weight>(entries.weight(entry)));
    });
    team.sync();
    EdgeStatistics own{};
    table.each(team, [&](Vertex lower, const EdgeSlot& edge) {
      team.atomic_add(degrees[lower], 1);
      team.atomic_add(degrees[edge.upper], 1);
      ++own.edges;
      own.directions += (edge.upward & 1) + (edge.downward & 1);
      own.weight += edge.weight();
      own.other_than_one |= edge.weight() ^ 1;
      if (edge.upward == edge.downward) return;
      const Sum pair = edge.upward != 0 ? (Sum{lower} << 32U) | edge.upper : (Sum{edge.upper} << 32U) | lower;
      own.unmatched = greater(own.unmatched, EdgeStatistics::kLastPair - pair);
    });
    team.sync();
    team.each(entries.vertices, [&](Vertex v) { own.longest_row = greater<Sum>(own.longest_row, degrees[v]); });
    team.fold_sum(statistics->edges, own.edges);
    team.fold_sum(statistics->directions, own.directions);
    team.fold_sum(statistics->weight, own.weight);
    team.fold_max(statistics->other_than_one, own.other_than_one);
    team.fold_max(statistics->longest_row, own.longest_row);
    team.fold_max(statistics->unmatched, own.unmatched);
  });
  return download_one(exec, statistics);
}

// On its own, because nvcc cannot compile a kernel inside a [[noreturn]] function.
EdgeSlot fetch_edge(Executor& exec, const EdgeTable& table, Vertex v, Vertex u) {
  const Buffer<EdgeSlot> buffer(exec, 1);
  const auto found = buffer.span();
  exec.launch("find unmatched edge", {.work = 1}, [=] KERF_DEVICE(Team & team) {
    if (team.leader()) *found = table.slot(team, v, u);
  });
  return download_one(exec, found);
}

[[noreturn]] void refuse_unmatched(Executor& exec, const EdgeTable& table, Sum pair, Sum first_index) {
  const auto v = static_cast<Vertex>(pair >> 32U);
  const auto u = static_cast<Vertex>(pair & std::numeric_limits<Vertex>::max());
  const EdgeSlot edge = fetch_edge(exec, table, v, u);
  const std::string lister = std::to_string(v + first_index);
  const std::string listed = std::to_string(u + first_index);
  const std::string fault = edge.upward == 0 || edge.downward == 0
                                ? ", which does not list " + lister
                                : " with weight " + std::to_string(edge.upward / 2) + ", which lists " + lister +
                                      " with weight " + std::to_string(edge.downward / 2);
  throw GraphFault("the graph is not symmetric: vertex " + lister + " lists " + listed + fault +
                       " (the symmetrize option repairs this)",
                   v, u);
}

void empty_table(Executor& exec, const EdgeTable& table, OwnedGraph& graph) {
  const auto next_entries = clone(exec, graph.offsets.span());
  const auto next = next_entries.span();
  const auto neighbours = graph.neighbours.span();
  const auto weights = graph.edge_weights.span();
  exec.launch("empty edge table", {.work = next.size() + table.slots.size()}, [=] KERF_DEVICE(Team & team) {
    table.each(team, [&](Vertex lower, const EdgeSlot& edge) {
      const Offset up = team.atomic_add(next[lower], 1);
      const Offset down = team.atomic_add(next[edge.upper], 1);
      neighbours[up] = edge.upper;
      neighbours[down] = lower;
      if (!weights.empty()) weights[up] = weights[down] = edge.weight();
    });
  });
}

void rebuild_rows(Executor& exec, RawGraph& raw, OwnedGraph& graph, GraphFacts& facts) {
  const Entries entries = raw.entries();
  const Index listed = facts.entries - facts.loops_dropped;
  const auto starts = lay_out_table(exec, entries);
  const auto slots = zeros<EdgeSlot>(exec, listed + listed / 4);
  const EdgeTable table{starts.span(), slots.span(), raw.add_repeats};
  graph.offsets = zeros<Offset>(exec, Index{raw.vertices} + 1);

  const EdgeStatistics statistics = fill_table(exec, entries, table, graph.offsets);
  if (statistics.unmatched > 0 && !raw.symmetrize) {
    refuse_unmatched(exec, table, EdgeStatistics::kLastPair - statistics.unmatched, entries.neighbours.first);
  }
  facts.entries = 2 * statistics.edges;
  facts.longest_row = statistics.longest_row;
  facts.total_entry_weight = 2 * statistics.weight;
  facts.repeats_merged = listed - statistics.directions;
  facts.reverses_added = facts.entries - statistics.directions;
  check_total(facts.total_entry_weight, "edge_weights, over both directions,");
  for (HeldIntegers* spent : {&raw.offsets, &raw.sources, &raw.neighbours, &raw.edge_weights}) *spent = {};

  exclusive_scan(exec, graph.offsets.span());
  graph.neighbours = Buffer<Vertex>(exec, facts.entries);
  graph.edge_weights = Buffer<Weight>(exec, statistics.other_than_one == 0 ? 0 : facts.entries);
  empty_table(exec, table, graph);
  graph.view.offsets = graph.offsets.span();
  graph.view.neighbours = graph.neighbours.span();
  graph.view.edge_weights = graph.edge_weights.span();
}

CleanGraph clean(Executor& exec, InspectedGraph inspected) {
  RawGraph& raw = inspected.raw;
  CleanGraph result{.facts = std::move(inspected.facts)};
  OwnedGraph& graph = result.graph;
  if (inspected.clean) {
    adopt(convert<Offset>(exec, std::move(raw.offsets)), graph.view.offsets, graph.offsets);
    adopt(convert<Vertex>(exec, std::move(raw.neighbours)), graph.view.neighbours, graph.neighbours);
    adopt(convert<Weight>(exec, std::move(raw.edge_weights)), graph.view.edge_weights, graph.edge_weights);
  } else {
    rebuild_rows(exec, raw, graph, result.facts);
  }
  adopt(convert<Weight>(exec, std::move(raw.vertex_weights)), graph.view.vertex_weights, graph.vertex_weights);
  result.sizes = convert<Weight>(exec, std::move(raw.vertex_sizes));
  graph.view.vertices = raw.vertices;
  graph.view.constraints = raw.constraints;
  graph.view.entries = static_cast<Offset>(result.facts.entries);
  graph.view.longest_row = static_cast<Offset>(result.facts.longest_row);
  return result;
}

bool rows_ascend(Executor& exec, const Graph& graph) {
  const auto buffer = zeros<std::int32_t>(exec, 1);
  const auto descents = buffer.span();
  exec.launch("check row order", graph.shape(), [=] KERF_DEVICE(Team & team) {
    bool descends = false;
    graph.each_vertex(team, [&](auto& group, Vertex v) {
      group.each(graph.offsets[v] + 1, graph.offsets[v + 1],
                 [&](Offset e) { descends |= graph.neighbours[e - 1] > graph.neighbours[e]; });
    });
    team.fold_max(*descents, descends ? 1 : 0);
  });
  return download_one(exec, descents) == 0;
}

OwnedGraph sort_rows(Executor& exec, const Graph& graph) {
  OwnedGraph sorted{.view = graph};
  if (rows_ascend(exec, graph)) return sorted;

  const int id_bits = static_cast<int>(std::bit_width(static_cast<std::uint32_t>(graph.vertices)));
  const Buffer<std::uint64_t> key_buffer(exec, graph.entries);
  const Buffer<std::int64_t> value_buffer(exec, graph.edge_weights.size());
  const auto keys = key_buffer.span();
  const auto values = value_buffer.span();
  exec.launch("key entries", graph.shape(), [=] KERF_DEVICE(Team & team) {
    graph.each_vertex(team, [&](auto& group, Vertex v) {
      group.each(graph.offsets[v], graph.offsets[v + 1], [&](Offset e) {
        keys[e] = (static_cast<std::uint64_t>(v) << id_bits) | static_cast<std::uint64_t>(graph.neighbours[e]);
        if (!values.empty()) values[e] = graph.edge_weights[e];
      });
    });
  });
  exec.sort(keys.data(), values.data(), keys.size(), 2 * id_bits);

  sorted.neighbours = Buffer<Vertex>(exec, keys.size());
  sorted.edge_weights = Buffer<Weight>(exec, values.size());
  const auto neighbours = sorted.neighbours.span();
  const auto weights = sorted.edge_weights.span();
  exec.for_each("unkey entries", keys.size(), [=] KERF_DEVICE(Index e) {
    neighbours[e] = static_cast<Vertex>(keys[e] & ((std::uint64_t{1} << id_bits) - 1));
    if (!values.empty()) weights[e] = static_cast<Weight>(values[e]);
  });
  sorted.view.neighbours = neighbours;
  sorted.view.edge_weights = weights;
  return sorted;
}

}  // namespace kerf::KERF_FLAVOUR
