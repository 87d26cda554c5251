#include "coarsen/two_hop.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

struct Bucket {
  Weight normalised_weight;
  Vertex lowest;
  Vertex highest;
};

struct TwoHop : TwoHopRules {
  ClusterView clusters;
  Span<const ClusterStatistics> statistics;
  Span<Vertex> place;           // A single's two-hop group, then its bucket.
  Span<Weight> two_hop_groups;  // The normalised weight of each, and later the number of its buckets.
  Span<Vertex> first_buckets;
  Span<Bucket> buckets;
  Span<Vertex> buckets_used;

  KERF_DEVICE void operator()(Team& team) const {
    if (!is_worthwhile(statistics->singles)) return;
    const LevelCaps caps(rules, statistics->normalised_total, graph.vertices);
    team.each(two_hop_groups.size(), [&](Index two_hop_group) { two_hop_groups[two_hop_group] = 0; });
    team.each(graph.vertices, [&](Vertex v) {
      place[v] = kNone;
      buckets[v] = {0, graph.vertices, kNone};
    });
    if (team.leader()) *buckets_used = 0;
    team.sync();
    gather_two_hop_groups(team, caps, clusters, {}, place, two_hop_groups);
    team.sync();
    team.each(two_hop_groups.size(), [&](Index two_hop_group) {
      if (two_hop_groups[two_hop_group] == 0) return;
      two_hop_groups[two_hop_group] = buckets_of(caps, two_hop_groups, two_hop_group);
      first_buckets[two_hop_group] = team.atomic_add(*buckets_used, static_cast<Vertex>(two_hop_groups[two_hop_group]));
    });
    team.sync();
    fill_buckets(team);
    team.sync();
    team.each(graph.vertices, [&](Vertex v) {
      if (place[v] == kNone) return;
      const Bucket bucket = buckets[place[v]];
      if (joins(caps, v, bucket.lowest, v == bucket.highest, bucket.normalised_weight))
        clusters.enlist(team, v, bucket.lowest);
    });
  }

  KERF_DEVICE void fill_buckets(Team& team) const {
    team.each(graph.vertices, [&](Vertex v) {
      if (place[v] == kNone) return;
      const Index two_hop_group = two_hop_group_at(place[v], two_hop_groups.size());
      place[v] = first_buckets[two_hop_group] + static_cast<Vertex>(bucket_among(two_hop_groups[two_hop_group], v));
      Bucket& bucket = buckets[place[v]];
      team.atomic_add(bucket.normalised_weight, rules.normalised_weight(graph, v));
      team.atomic_min(bucket.lowest, v);
      team.atomic_max(bucket.highest, v);
    });
  }
};

}  // namespace

void group_two_hop(Executor& exec, const Graph& graph, const MergeRules& rules,
                   Span<const ClusterStatistics> statistics, ClusterView clusters) {
  const Buffer<Vertex> place(exec, graph.vertices);
  const Buffer<Weight> two_hop_groups(exec, Index{graph.vertices} + rules.regions);
  const Buffer<Vertex> first_buckets(exec, two_hop_groups.size());
  const Buffer<Bucket> buckets(exec, graph.vertices);
  const Buffer<Vertex> buckets_used(exec, 1);
  exec.launch(
      "two hop", graph.shape(),
      TwoHop{{graph, rules}, clusters, statistics, place, two_hop_groups, first_buckets, buckets, buckets_used});
}

}  // namespace kerf::KERF_FLAVOUR
