// A two-hop group lives with the owner of its cluster's leader. The buckets are dealt evenly to the ranks, because one
// two-hop group may hold most of a graph.
#include "coarsen/two_hop.hpp"

#include "coarsen/distributed/clustering.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

// The place of each vertex among two-hop groups that are numbered as the clusters' ghosts are, and the normalised
// weight of those two-hop groups.
struct TwoHopGroups {
  Ghosts clusters;
  Buffer<Vertex> place;
  Buffer<Weight> normalised_weight;
};

TwoHopGroups gather_two_hop_groups_across(Executor& exec, const TwoHopRules& method,
                                          Span<const ClusterStatistics> statistics, Span<Index> leader_ids) {
  const Graph& graph = method.graph;
  const Shard& shard = *graph.others.shard;
  shard.ghosts.pull(exec, leader_ids);
  Localized leaders =
      localize(exec, shard.ranks, shard.starts, integers_of(leader_ids.slice(0, shard.ghosts.numbering.known())));
  TwoHopGroups two_hop_groups{std::move(leaders.ghosts), {exec, graph.vertices}};
  two_hop_groups.normalised_weight = zeros<Weight>(exec, two_hop_groups.clusters.slots() + method.rules.regions);
  const Span<Vertex> place = two_hop_groups.place;
  const Span<Weight> normalised_weight = two_hop_groups.normalised_weight;

  // Of a cluster's list, it matters only whether it goes on after the leader.
  const Buffer<Vertex> next(exec, two_hop_groups.clusters.slots());
  const ClusterView clusters{leaders.local, next};
  exec.set_bytes(next.data(), 0xFF, next.size() * sizeof(Vertex));
  exec.launch_step("mark followed leaders", {.work = graph.vertices}, [=] KERF_DEVICE(Team & team) {
    team.each(static_cast<Vertex>(place.size()), [&](Vertex v) {
      place[v] = kNone;
      if (clusters.leader[v] != v) team.store(clusters.next[clusters.leader[v]], 0);
    });
  });
  push(exec, two_hop_groups.clusters, next.span(), Combiner::kMax);

  const Buffer<std::uint32_t> name_buffer = name_items(exec, two_hop_groups.clusters.numbering);
  const Span<std::uint32_t> names = name_buffer;
  exec.launch_step("gather two-hop groups", graph.shape(), [=] KERF_DEVICE(Team & team) {
    const LevelCaps caps(method.rules, statistics->normalised_total, method.graph.all_vertices());
    method.gather_two_hop_groups(team, caps, clusters, names, place, normalised_weight);
  });
  push(exec, two_hop_groups.clusters, normalised_weight, Combiner::kSum);
  clear(exec, two_hop_groups.clusters.ghosts_of(normalised_weight));
  reduce_across(exec, shard.ranks, normalised_weight.slice(two_hop_groups.clusters.slots(), method.rules.regions));
  return two_hop_groups;
}

// Each single's bucket, or kNone. The buckets of the ranks' two-hop groups are numbered first, and then those of the
// regions.
Localized choose_buckets(Executor& exec, const TwoHopRules& method, Span<const ClusterStatistics> statistics,
                         const TwoHopGroups& two_hop_groups) {
  Ranks& ranks = method.graph.others.shard->ranks;
  const Span<Weight> normalised_weight = two_hop_groups.normalised_weight;
  const Span<Vertex> place = two_hop_groups.place;
  const Buffer<Index> start_buffer(exec, normalised_weight.size() + 1);
  const Span<Index> starts = start_buffer;
  exec.for_each("count buckets", starts.size(), [=] KERF_DEVICE(Index two_hop_group) {
    const LevelCaps caps(method.rules, statistics->normalised_total, method.graph.all_vertices());
    starts[two_hop_group] =
        two_hop_group == normalised_weight.size() ? 0 : method.buckets_of(caps, normalised_weight, two_hop_group);
  });
  exclusive_scan(exec, starts);
  const Index first_region = two_hop_groups.clusters.slots();
  const Index own_buckets = download_one(exec, starts, first_region);
  const Distribution by_group = ranks.distribution(own_buckets);
  const Index own_shift = by_group[ranks.own()];
  const Index region_shift = by_group.back() - own_buckets;
  const Buffer<IdRange> range_buffer(exec, normalised_weight.size());
  const Span<IdRange> ranges = range_buffer;
  exec.for_each("number buckets", ranges.size(), [=] KERF_DEVICE(Index two_hop_group) {
    const Index shift = two_hop_group < first_region ? own_shift : region_shift;
    ranges[two_hop_group] = {starts[two_hop_group] + shift, starts[two_hop_group + 1] + shift};
  });
  two_hop_groups.clusters.pull(exec, ranges);

  const Buffer<Index> id_buffer(exec, place.size());
  const Span<Index> ids = id_buffer;
  exec.for_each("choose buckets", static_cast<Vertex>(place.size()), [=] KERF_DEVICE(Vertex v) {
    ids[v] = kNone;
    if (place[v] == kNone) return;
    const IdRange range = ranges[method.two_hop_group_at(place[v], ranges.size())];
    ids[v] = range.begin + method.bucket_among(range.size(), v);
  });
  const Index buckets = download_one(exec, starts, normalised_weight.size()) + region_shift;
  return localize(exec, ranks, even_distribution(buckets, ranks.count()), integers_of(ids));
}

}  // namespace

void group_two_hop_across(Executor& exec, const Graph& graph, const MergeRules& rules,
                          Span<const ClusterStatistics> statistics, Span<Index> leaders) {
  TwoHopRules method{graph, rules};
  if (!method.is_worthwhile(download_one(exec, statistics).singles)) return;
  const Shard& shard = *graph.others.shard;
  const Index first = shard.ghosts.numbering.own.begin;
  const Localized buckets =
      choose_buckets(exec, method, statistics, gather_two_hop_groups_across(exec, method, statistics, leaders));
  const Span<Vertex> bucket = buckets.local;
  const Index count = buckets.ghosts.slots();
  const Buffer<Sum> summaries(exec, 3 * count);
  const Span<Sum> normalised_weight = summaries.slice(0, count);
  const Span<Index> lowest = summaries.slice(count, count);
  const Span<Index> highest = summaries.slice(2 * count, count);
  exec.launch("fill buckets", {.work = count + graph.vertices}, [=] KERF_DEVICE(Team & team) {
    team.each(count, [&](Index i) {
      normalised_weight[i] = 0;
      lowest[i] = INT64_MAX;
      highest[i] = kNone;
    });
    team.sync();
    team.each(method.graph.vertices, [&](Vertex v) {
      if (bucket[v] == kNone) return;
      team.atomic_add(normalised_weight[bucket[v]], method.rules.normalised_weight(method.graph, v));
      team.atomic_min(lowest[bucket[v]], first + v);
      team.atomic_max(highest[bucket[v]], first + v);
    });
  });
  combine(exec, buckets.ghosts, normalised_weight, Combiner::kSum);
  combine(exec, buckets.ghosts, lowest, Combiner::kMin);
  combine(exec, buckets.ghosts, highest, Combiner::kMax);

  const Buffer<Index> host_buffer(exec, graph.vertices);
  const Span<Index> host_ids = host_buffer;
  exec.for_each("find bucket leaders", graph.vertices,
                [=] KERF_DEVICE(Vertex v) { host_ids[v] = bucket[v] == kNone ? kNone : lowest[bucket[v]]; });
  const Localized hosts = localize(exec, shard.ranks, shard.starts, integers_of(host_ids));
  const Span<Vertex> host = hosts.local;
  const OwnedTags tags = extend_tags(exec, hosts.ghosts, rules.tags);
  method.rules.tags = tags.view;
  exec.for_each("merge buckets", graph.vertices, [=] KERF_DEVICE(Vertex v) {
    if (bucket[v] == kNone) return;
    const LevelCaps caps(method.rules, statistics->normalised_total, method.graph.all_vertices());
    if (method.joins(caps, v, host[v], highest[bucket[v]] == first + v, normalised_weight[bucket[v]]))
      leaders[v] = host_ids[v];
  });
}

}  // namespace kerf::KERF_FLAVOUR
