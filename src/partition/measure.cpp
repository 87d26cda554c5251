#include "partition/measure.hpp"

#include <algorithm>

#include "graph/components.hpp"
#include "graph/distributed/pieces.hpp"
#include "graph/distributed/shard.hpp"

namespace kerf::KERF_FLAVOUR {

// cut_edge(part, weight) for each edge of v into another part, then reach(part) once for each such part. Returns
// their number. Edges of weight 0 count.
template <class Group, class CutEdge, class Reach>
KERF_DEVICE Vertex each_other_part(Group& group, const Partitioned& subject, Vertex v, CutEdge&& cut_edge,
                                   Reach&& reach) {
  const Part own = subject.labels[v];
  bool on_boundary = false;
  subject.graph.each_edge(group, v, [&](Vertex u, Weight /*weight*/) { on_boundary |= subject.labels[u] != own; });
  if (!group.any(on_boundary)) return 0;
  return group.template tally<Weight>(
      subject.graph.degree(v),
      [&](auto&& add) {
        subject.graph.each_edge(group, v, [&](Vertex u, Weight weight) {
          const Part other = subject.labels[u];
          if (other == own) return;
          add(other, Weight{1});
          cut_edge(other, weight);
        });
      },
      [&](Part other, Weight /*edges*/, Vertex /*slot*/) { reach(other); });
}

// An open-addressed table of the pairs of parts that touch.
struct LinkTable {
  Span<Link> slots;
  Part parts;

  KERF_DEVICE Link& between(Team& team, Part sender, Part receiver) const {
    const Sum pair = Sum{sender} * parts + receiver;
    const std::uint64_t code = (std::uint64_t{hash(sender, receiver)} << 32U) | derive(sender, receiver);
    for (auto i = static_cast<Index>(code % slots.size());; i = i + 1 == slots.size() ? 0 : i + 1) {
      Sum holder = team.load(slots[i].pair);
      if (holder == 0) holder = team.compare_exchange(slots[i].pair, 0, pair);
      if (holder == 0 || holder == pair) return slots[i];
    }
  }
};

Measures measure(Executor& exec, const Partitioned& subject) {
  const Index parts = subject.parts;
  const bool only_counts = subject.graph.vertex_weights.empty() && !subject.graph.is_distributed();
  const int weights = only_counts ? 0 : subject.graph.constraints;
  // The parts' vertex counts, then their weights unless those are the same.
  const auto load_buffer = zeros<Sum>(exec, parts * (1 + weights));
  const auto misplaced_buffer = zeros<Sum>(exec, subject.fixed.empty() ? 0 : parts);
  const auto totals_buffer = zeros<MeasuredTotals>(exec, 1);
  const auto loads = load_buffer.span();
  const auto misplaced = misplaced_buffer.span();
  const auto totals = totals_buffer.span();

  exec.launch("measure", subject.graph.shape(parts), [=] KERF_DEVICE(Team & team) {
    const Graph& graph = subject.graph;
    MeasuredTotals own{};
    Accumulator<Sum> load(team, loads);
    team.each(graph.vertices, [&](Vertex v) {
      const Part part = subject.labels[v];
      load.add(part, 1);
      for (int c = 0; c < weights; ++c) load.add(parts + Index{part} * weights + c, graph.weight(v, c));
      if (!subject.fixed.empty() && subject.fixed[v] != kNone && subject.fixed[v] != part) {
        team.atomic_add(misplaced[subject.fixed[v]], 1);
      }
      if (!subject.start.empty() && subject.start[v] != kNone && subject.start[v] != part) {
        ++own.moved_vertices;
        own.moved_weight += graph.weight(v);
      }
    });
    load.flush();

    graph.each_vertex(team, [&](auto& group, Vertex v) {
      const Vertex reached = each_other_part(
          group, subject, v, [&](Part /*other*/, Weight weight) { own.cut += weight; }, [](Part /*other*/) {});
      if (reached == 0 || !group.leader()) return;
      ++own.boundary_vertices;
      own.sends += reached;
      own.volume += reached * subject.size(v);
    });
    team.fold_sum(totals->cut, own.cut);
    team.fold_sum(totals->volume, own.volume);
    team.fold_sum(totals->sends, own.sends);
    team.fold_sum(totals->boundary_vertices, own.boundary_vertices);
    team.fold_sum(totals->moved_vertices, own.moved_vertices);
    team.fold_sum(totals->moved_weight, own.moved_weight);
  });

  if (subject.graph.is_distributed()) {
    for (const Span<Sum> sums :
         {loads, misplaced, Span<Sum>(&totals.data()->cut, sizeof(MeasuredTotals) / sizeof(Sum))}) {
      reduce_across(exec, subject.graph.others.shard->ranks, sums);
    }
  }
  Measures measures{.totals = download_one(exec, totals), .vertices = download(exec, loads)};
  measures.totals.cut /= 2;
  measures.weights.assign(measures.vertices.begin() + (weights == 0 ? 0 : parts), measures.vertices.end());
  measures.weights.resize(parts * subject.graph.constraints);
  measures.vertices.resize(parts);
  measures.misplaced = download(exec, misplaced);
  return measures;
}

void measure_pieces(Executor& exec, const Partitioned& subject, Measures& measures) {
  const Buffer<Vertex> piece_buffer(exec, subject.graph.vertices);
  const auto count_buffer = zeros<Sum>(exec, subject.parts);
  const auto pieces = piece_buffer.span();
  const auto counts = count_buffer.span();
  const auto labels = subject.labels;
  const Graph& graph = subject.graph;
  graph.is_distributed() ? find_pieces_across(exec, graph, labels, pieces) : find_pieces(exec, graph, labels, pieces);
  exec.launch("count pieces", {.work = pieces.size()}, [=] KERF_DEVICE(Team & team) {
    team.each(pieces.size(), [&](Index v) {
      if (pieces[v] == v) team.atomic_add(counts[labels[v]], 1);
    });
  });
  if (graph.is_distributed()) reduce_across(exec, graph.others.shard->ranks, counts);
  measures.pieces = download(exec, counts);
}

// By ascending pair. Several ranks may each have a share of one link.
static std::vector<Link> merged_links(std::vector<Link> shares) {
  std::ranges::sort(shares, {}, &Link::pair);
  std::vector<Link> links;
  for (const Link& share : shares) {
    if (links.empty() || links.back().pair != share.pair) links.push_back({share.pair});
    links.back().vertices += share.vertices;
    links.back().volume += share.volume;
    links.back().cut += share.cut;
  }
  return links;
}

// The links of the whole graph, without those below `least_volume`. One rank merges the shares of each, so that none
// receives those of all ranks.
static std::vector<Link> collect_links(Executor& exec, const Graph& graph, const LinkTable& table, Sum least_volume) {
  const auto merged = [&](std::vector<Link> shares) {
    std::vector<Link> links = merged_links(std::move(shares));
    std::erase_if(links, [&](const Link& link) { return link.volume < least_volume; });
    return links;
  };
  std::vector<Link> shares = download(exec, table.slots);
  std::erase_if(shares, [](const Link& link) { return link.pair == 0; });
  if (!graph.is_distributed()) return merged(std::move(shares));

  Ranks& ranks = graph.others.shard->ranks;
  const auto rank_of = [&](const Link& link) { return link.pair / table.parts % ranks.count(); };
  std::ranges::sort(shares, {}, rank_of);
  std::vector<Index> counts(ranks.count());
  for (const Link& share : shares) ++counts[rank_of(share)];
  Route route{.ranks = &ranks, .sent = segments_of(counts)};
  route.received = ranks.arrivals(route.sent);
  const Buffer<Link> own = upload(exec, merged(download(exec, route.deliver(exec, upload(exec, shares)).span())));
  return merged(download(exec, gather_all(exec, ranks, own.span()).span()));
}

void measure_links(Executor& exec, const Partitioned& subject, Measures& measures) {
  const Index most_links =
      std::min<Sum>({measures.totals.sends, Sum{subject.parts} * subject.parts, subject.graph.entries});
  const auto slot_buffer = zeros<Link>(exec, most_links + most_links / 4);
  const auto boundary_buffer = zeros<Sum>(exec, subject.parts);
  const LinkTable table{slot_buffer.span(), subject.parts};
  const auto boundaries = boundary_buffer.span();
  exec.launch("measure links", subject.graph.shape(subject.parts), [=] KERF_DEVICE(Team & team) {
    subject.graph.each_vertex(team, [&](auto& group, Vertex v) {
      const Part own = subject.labels[v];
      const Vertex reached = each_other_part(
          group, subject, v,
          [&](Part other, Weight weight) { team.atomic_add(table.between(team, own, other).cut, weight); },
          [&](Part other) {
            Link& link = table.between(team, own, other);
            team.atomic_add(link.vertices, 1);
            team.atomic_add(link.volume, subject.size(v));
          });
      if (reached > 0 && group.leader()) team.atomic_add(boundaries[own], 1);
    });
  });
  if (subject.graph.is_distributed()) reduce_across(exec, subject.graph.others.shard->ranks, boundaries);
  measures.boundaries = download(exec, boundaries);
  measures.links = collect_links(exec, subject.graph, table, 0);
}

std::vector<Overlap> measure_overlaps(Executor& exec, const Partitioned& subject, Sum least_weight) {
  const Index most = std::min<Sum>(subject.graph.vertices, Sum{subject.parts} * subject.parts);
  const auto slot_buffer = zeros<Link>(exec, most + most / 4);
  const LinkTable table{slot_buffer.span(), subject.parts};
  // The senders count from 1, because no pair may be 0.
  exec.launch_step("measure overlaps", {.work = subject.graph.vertices}, [=] KERF_DEVICE(Team & team) {
    team.each(subject.graph.vertices, [&](Vertex v) {
      if (subject.start[v] == kNone) return;
      team.atomic_add(table.between(team, subject.labels[v] + 1, subject.start[v]).volume, subject.graph.weight(v));
    });
  });
  std::vector<Overlap> overlaps;
  for (const Link& link : collect_links(exec, subject.graph, table, least_weight)) {
    overlaps.push_back(
        {static_cast<Part>(link.pair / subject.parts - 1), static_cast<Part>(link.pair % subject.parts), link.volume});
  }
  return overlaps;
}

}  // namespace kerf::KERF_FLAVOUR
