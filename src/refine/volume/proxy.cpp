#include "refine/volume/proxy.hpp"

#include <algorithm>

#include "core/limits.hpp"

namespace kerf::KERF_FLAVOUR {

constexpr double kMeanProxyWeight = 256;
constexpr double kShareOnCutEdges = 0.17;  // Of the size of a typical boundary vertex.
// Hubs in one part let their common neighbours send one value in place of several, which no single move can bring
// about. So an edge between two hubs weighs as much as kHubBond vertices of mean degree put on theirs.
constexpr double kHubDegrees = 16;  // Times the mean.
constexpr double kHubBond = 4;

Sum add_up(Executor& exec, Span<const Weight> sizes) {
  const auto total_buffer = zeros<Sum>(exec, 1);
  const auto total = total_buffer.span();
  exec.launch("add up sizes", {.work = sizes.size()}, [=] KERF_DEVICE(Team & team) {
    Sum own = 0;
    team.each(sizes.size(), [&](Index v) { own += sizes[v]; });
    team.fold_sum(*total, own);
  });
  return download_one(exec, total);
}

VolumeProxy make_volume_proxy(Executor& exec, const Graph& graph, Span<const Weight> sizes) {
  const auto total_size = static_cast<double>(sizes.empty() ? graph.vertices : greater<Sum>(add_up(exec, sizes), 1));
  // Each entry weighs 1 and its part of the budget. The budget is the same in both widths wherever both can run, and
  // the rest of the room allows for rounding and for the bonds of hubs.
  const Sum limit = graph.entries <= kNarrowLimit ? kNarrowLimit : kWideLimit;
  const double budget =
      std::min(kMeanProxyWeight * static_cast<double>(graph.entries), static_cast<double>(limit - graph.entries) / 4);
  const double scale = budget / (2 * total_size);

  VolumeProxy proxy{{graph}, std::max(scale * kShareOnCutEdges, 0x1p-60), total_size / graph.vertices};
  proxy.graph.edge_weights = Buffer<Weight>(exec, graph.entries);
  const auto weights = proxy.graph.edge_weights.span();
  proxy.graph.view.edge_weights = weights;
  // Dividing by the degree alone would make the edges between hubs almost free to cut.
  const double mean_degree = static_cast<double>(graph.entries) / graph.vertices;
  const double bond = graph.entries == 0 ? 0 : kHubBond * proxy.mean_size / mean_degree;
  exec.launch("weigh edges by volume", graph.shape(), [=] KERF_DEVICE(Team & team) {
    const auto share = [&](Vertex v) {
      return (sizes.empty() ? 1 : static_cast<double>(sizes[v])) / (static_cast<double>(graph.degree(v)) + mean_degree);
    };
    graph.each_vertex(team, [&](auto& group, Vertex v) {
      group.each(graph.offsets[v], graph.offsets[v + 1], [&](Offset e) {
        const Vertex u = graph.neighbours[e];
        const bool joins_hubs =
            static_cast<double>(lesser(graph.degree(v), graph.degree(u))) > kHubDegrees * mean_degree;
        weights[e] = 1 + static_cast<Weight>((share(v) + share(u) + (joins_hubs ? bond : 0)) * scale);
      });
    });
  });
  return proxy;
}

}  // namespace kerf::KERF_FLAVOUR
