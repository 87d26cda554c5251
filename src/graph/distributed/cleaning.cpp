#include "graph/distributed/cleaning.hpp"

#include <algorithm>
#include <string>

#include "core/limits.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

// Names the ends of a one-sided edge as the caller knows them.
CleanGraph clean_with_ghosts(Executor& exec, Ranks& ranks, InspectedShard& inspected) {
  try {
    return clean(exec, std::move(inspected.with_ghosts));
  } catch (const GraphFault& fault) {
    if (fault.vertex() == kNone) throw;
    const Distribution& starts = inspected.own.starts;
    const IdRange own = own_range(ranks, starts);
    const auto describe = [&](Index v) {
      const Index id = v < own.size() ? own.begin + v : download_one(exec, inspected.ghost_ids.span(), v - own.size());
      const auto rank = std::ranges::upper_bound(starts, id) - starts.begin() - 1;
      return std::to_string(id - starts.front() + inspected.first_index) + " of rank " + std::to_string(rank);
    };
    throw GraphFault("the graph is not symmetric: vertex " + describe(fault.vertex()) + " lists " +
                     describe(fault.neighbour()) +
                     ", which does not list it, or gives the edge another weight (the symmetrize option repairs this)");
  }
}

Sum total_entry_weight(Executor& exec, const Graph& graph) {
  if (graph.edge_weights.empty()) return graph.entries;
  const auto buffer = zeros<Sum>(exec, 1);
  const Span<Sum> total = buffer;
  exec.launch_step("weigh own entries", {.work = graph.entries}, [=] KERF_DEVICE(Team & team) {
    Sum sum = 0;
    team.each(graph.entries, [&](Offset e) { sum += graph.edge_weights[e]; });
    team.fold_sum(*total, sum);
  });
  return download_one(exec, total);
}

GraphFacts facts_of_whole(Executor& exec, const Graph& graph, const CheckedRows& own, Index loops) {
  const Shard& shard = *graph.others.shard;
  GraphFacts facts{graph.all_vertices(), graph.all_entries(), shard.longest_row,
                   shard.ranks.saturated_sums(own.facts.total_weights)};
  const std::vector<Sum> sums =
      shard.ranks.saturated_sums({own.facts.total_size, total_entry_weight(exec, graph), loops, own.facts.entries});
  facts.total_size = sums[0];
  facts.total_entry_weight = sums[1];
  facts.loops_dropped = sums[2];
  facts.repeats_merged = own.raw.symmetrize ? kNone : sums[3] - sums[2] - facts.entries;
  facts.reverses_added = own.raw.symmetrize ? kNone : 0;
  check_total(std::ranges::max(facts.total_weights), "vertex_weights");
  check_total(facts.total_size, "vertex_sizes");
  check_total(facts.total_entry_weight, "edge_weights, over both directions,");
  return facts;
}

}  // namespace

CleanGraph clean_shard(Executor& exec, Ranks& ranks, InspectedShard inspected, Gathering gathering) {
  CleanGraph result = clean_with_ghosts(exec, ranks, inspected);
  OwnedGraph& graph = result.graph;
  RawGraph& raw = inspected.own.raw;
  OwnedGraph ghost_rows{graph.view};
  graph.view.vertices = raw.vertices;
  graph.view.constraints = raw.constraints;
  graph.view.entries = download_one(exec, graph.view.offsets, raw.vertices);
  ghost_rows.view.vertices -= raw.vertices;
  ghost_rows.view.entries -= graph.view.entries;
  ghost_rows.view.offsets = graph.view.offsets.slice(raw.vertices, Index{ghost_rows.view.vertices} + 1);
  adopt(convert<Weight>(exec, std::move(raw.vertex_weights)), graph.view.vertex_weights, graph.vertex_weights);
  result.sizes = convert<Weight>(exec, std::move(raw.vertex_sizes));
  distribute(exec, ranks, graph, inspected.own.starts, std::move(inspected.ghost_ids), std::move(ghost_rows),
             gathering);
  result.facts = facts_of_whole(exec, graph.view, inspected.own, result.facts.loops_dropped);
  return result;
}

}  // namespace kerf::KERF_FLAVOUR
