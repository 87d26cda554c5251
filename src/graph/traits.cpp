#include "graph/traits.hpp"

#include <numeric>

#include "core/limits.hpp"
#include "graph/distributed/shard.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

// In multiples of the mean degree. A long row counts only up to a cap, so that a few dense rows, such as the
// constraints that border a mesh's matrix, do not make the graph skewed.
constexpr double kHubDegree = 12;
constexpr double kLongRow = 4;
constexpr double kCountedRow = 32;
constexpr double kSkewedShare = 0.01;  // Of the entries, in long rows.

// The results, which start at 0. The divisors of the constraints follow.
enum TraitCell { kLongEntries, kHeaviestVertex, kHeaviestEdge, kLightestEdge, kFirstDivisor };

KERF_DEVICE Sum common_divisor(Sum a, Sum b) {
  while (a != 1 && b != 0) {
    const Sum rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

struct MeasureTraits {
  Graph graph;
  Index long_row;
  Index counted_row;
  Span<Sum> cells;

  KERF_DEVICE void operator()(Team& team) const {
    Sum long_entries = 0;
    Sum heaviest_vertex = 0;
    team.each(graph.vertices, [&](Vertex v) {
      if (graph.degree(v) > long_row) long_entries += lesser<Index>(graph.degree(v), counted_row);
      heaviest_vertex = greater<Sum>(heaviest_vertex, graph.weight(v));
    });
    team.fold_max(cells[kHeaviestVertex], heaviest_vertex);
    team.fold_sum(cells[kLongEntries], long_entries);
    Sum heaviest = graph.edge_weights.empty() && graph.entries > 0 ? 1 : 0;
    Sum lightest = heaviest > 0 ? 1 : kWideLimit;
    team.each(graph.edge_weights.empty() ? 0 : graph.entries, [&](Offset e) {
      heaviest = greater<Sum>(heaviest, graph.edge_weights[e]);
      lightest = lesser<Sum>(lightest, graph.edge_weights[e]);
    });
    team.fold_max(cells[kHeaviestEdge], heaviest);
    team.fold_max(cells[kLightestEdge], kWideLimit - lightest);
    for (int c = 0; c < graph.constraints; ++c) {
      Sum own = 0;
      team.each(graph.vertices, [&](Vertex v) { own = common_divisor(own, graph.weight(v, c)); });
      Sum& shared = cells[kFirstDivisor + c];
      for (Sum seen = team.load(shared); common_divisor(seen, own) != seen; seen = team.load(shared)) {
        team.compare_exchange(shared, seen, common_divisor(seen, own));
      }
    }
  }
};

double mean_degree_of(const Graph& graph) {
  return static_cast<double>(graph.all_entries()) / static_cast<double>(graph.all_vertices());
}

}  // namespace

bool has_hub(const Graph& graph) {
  const Index longest_row = graph.is_distributed() ? graph.others.shard->longest_row : graph.longest_row;
  return static_cast<double>(longest_row) > kHubDegree * mean_degree_of(graph);
}

GraphTraits measure_traits(Executor& exec, const Graph& graph) {
  if (!has_hub(graph) && graph.edge_weights.empty() && graph.vertex_weights.empty() && !graph.is_distributed())
    return {};
  const Index count = kFirstDivisor + graph.constraints;
  Buffer<Sum> cells = zeros<Sum>(exec, count);
  exec.launch_step("measure traits", {.work = graph.shape().work},
                   MeasureTraits{graph, static_cast<Index>(kLongRow * mean_degree_of(graph)),
                                 static_cast<Index>(kCountedRow * mean_degree_of(graph)) + 1, cells});
  if (graph.is_distributed()) cells = gather_all(exec, graph.others.shard->ranks, cells.span());
  std::vector<Sum> all = download(exec, cells.span());
  for (Index i = count; i < std::ssize(all); ++i) {
    Sum& cell = all[i % count];
    cell = i % count == kLongEntries   ? cell + all[i]
           : i % count < kFirstDivisor ? greater(cell, all[i])
                                       : std::gcd(cell, all[i]);
  }
  const Sum lightest = kWideLimit - all[kLightestEdge];
  return {.is_skewed = has_hub(graph) && static_cast<double>(all[kLongEntries]) >=
                                             kSkewedShare * static_cast<double>(graph.all_entries()),
          .has_edge_weights = all[kHeaviestEdge] > lightest,
          .has_weightless_edges = lightest == 0,
          .heaviest_vertex = all[kHeaviestVertex],
          .weight_units = {all.begin() + kFirstDivisor, all.begin() + count}};
}

}  // namespace kerf::KERF_FLAVOUR
