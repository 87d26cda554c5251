// The methods of coarsen/clusters.hpp on a distributed graph: the same steps, with exchanges between them.
#pragma once

#include "coarsen/clusters.hpp"
#include "graph/distributed/shard.hpp"

namespace kerf::KERF_FLAVOUR {

// Both return the global id of each vertex's leader, in an array with room for the ghosts.
Buffer<Index> match_across(Executor& exec, const Graph& graph, const MergeRules& rules);
Buffer<Index> propagate_labels_across(Executor& exec, const Graph& graph, const MergeRules& rules);

// The statistics are those of all ranks.
void group_two_hop_across(Executor& exec, const Graph& graph, const MergeRules& rules,
                          Span<const ClusterStatistics> statistics, Span<Index> leaders);

// The tags of a rank's vertices and of other ghosts than the graph's.
inline OwnedTags extend_tags(Executor& exec, const Ghosts& ghosts, const Tags& tags) {
  return OwnedTags::from(tags, [&](Span<const Part> values) { return ghosts.extend(exec, values); });
}

}  // namespace kerf::KERF_FLAVOUR
