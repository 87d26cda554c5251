#include "coarsen/matching.hpp"

namespace kerf::KERF_FLAVOUR {

Clusters match(Executor& exec, const Graph& graph, const MergeRules& rules) {
  Clusters clusters(exec, graph.vertices);
  const auto statistics = zeros<ClusterStatistics>(exec, 1);
  {
    const Buffer<Suitor> suitors(exec, graph.vertices);
    const Buffer<Vertex> choice(exec, graph.vertices);
    exec.launch("match", graph.shape(), Matching{graph, rules, clusters.view(), suitors, choice, statistics});
  }
  group_two_hop(exec, graph, rules, statistics, clusters.view());
  return clusters;
}

}  // namespace kerf::KERF_FLAVOUR
