#include "coarsen/contraction.hpp"

#include "coarsen/merge_rows.hpp"
#include "exec/team_scan.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

// So that a lane of a GPU has about one item.
constexpr int kWorkPerScannedItem = 4;

// Numbers the clusters in the order of their leaders, and gives each a slot as long as its members' rows.
struct NumberClusters {
  using Scan = TeamScan<Offset, 2>;

  Graph fine;
  ClusterView clusters;
  Scan scan;
  Span<Vertex> image;
  Span<Vertex> leaders;
  Span<Offset> slots;
  Span<Extent> extents;  // Of the slots, and a cleared one.

  KERF_DEVICE void operator()(Team& team) const {
    if (team.leader()) extents[0] = extents[1] = {};
    Offset longest = 0;
    const auto measure = [&](Vertex v) {
      const bool leads = clusters.leader[v] == v;
      Offset length = 0;
      for (Vertex member = leads ? v : kNone; member != kNone; member = clusters.next[member]) {
        length += fine.degree(member);
      }
      return Scan::Item{{leads ? 1 : 0, length}};
    };
    const auto number = [&](Vertex v, const Scan::Item& own, const Scan::Item& before) {
      if (own.of[0] == 0) return;
      image[v] = static_cast<Vertex>(before.of[0]);
      leaders[before.of[0]] = v;
      slots[before.of[0]] = before.of[1];
      longest = greater(longest, own.of[1]);
    };
    scan(team, fine.vertices, measure, number, [&](const Scan::Item& all) {
      extents->vertices = static_cast<Vertex>(all.of[0]);
      slots[all.of[0]] = extents->entries = all.of[1];
    });
    team.fold_max(extents->longest_row, longest);
    team.sync();
    team.each(fine.vertices, [&](Vertex v) {
      if (clusters.leader[v] != v) image[v] = image[clusters.leader[v]];
    });
  }
};

// Turns the degrees into offsets, and moves the rows there from their slots.
struct PackRows {
  using Scan = TeamScan<Offset, 1>;

  Scan scan;
  Span<Offset> offsets;
  Span<const Offset> slots;
  Span<const MergedEntry> merged;
  Span<Vertex> neighbours;
  Span<Weight> weights;

  KERF_DEVICE void operator()(Team& team) const {
    const auto rows = static_cast<Vertex>(offsets.size() - 1);
    scan(
        team, rows, [&](Vertex c) { return Scan::Item{{offsets[c]}}; },
        [&](Vertex c, const Scan::Item& /*degree*/, const Scan::Item& before) { offsets[c] = before.of[0]; },
        [&](const Scan::Item& all) { offsets[rows] = all.of[0]; });
    team.sync();
    each_entry(team, offsets, [&](Vertex c, Offset e) {
      const MergedEntry entry = merged[slots[c] + (e - offsets[c])];
      neighbours[e] = entry.neighbour;
      weights[e] = entry.weight;
    });
  }
};

}  // namespace

void pack_rows(Executor& exec, OwnedGraph& coarse, Span<const Offset> slots, Span<const MergedEntry> merged) {
  const Buffer<PackRows::Scan::Item> run_sums(exec, PackRows::Scan::kMostRuns);
  exec.launch("pack rows", {.work = coarse.view.shape().work},
              PackRows{{run_sums}, coarse.offsets, slots, merged, coarse.neighbours, coarse.edge_weights});
}

Contraction contract(Executor& exec, const Graph& fine, ClusterView clusters, Sizes sizes) {
  Contraction result{.image = Buffer<Vertex>(exec, fine.vertices)};
  const Buffer<Vertex> leaders(exec, fine.vertices);
  const Buffer<Offset> slots(exec, Index{fine.vertices} + 1);
  const Buffer<Extent> extents(exec, 2);
  const Buffer<NumberClusters::Scan::Item> run_sums(exec, NumberClusters::Scan::kMostRuns);
  exec.launch("number clusters", {.work = Index{kWorkPerScannedItem} * fine.vertices},
              NumberClusters{fine, clusters, {run_sums}, result.image, leaders, slots, extents});
  const Extent loose = download_one(exec, extents.span());
  result.coarse = merge_rows(exec, FineRows{fine, result.image}, {clusters.next, leaders, slots, loose},
                             {fine.shape().work, loose.vertices, loose.longest_row}, extents.slice(1, 1), sizes);
  return result;
}

}  // namespace kerf::KERF_FLAVOUR
