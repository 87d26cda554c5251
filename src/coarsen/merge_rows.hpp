// Rows are merged into slots as long as their members' rows together, and then packed.
#pragma once

#include "coarsen/contraction.hpp"

namespace kerf::KERF_FLAVOUR {

struct Extent {
  Vertex vertices;
  Offset entries;
  Offset longest_row;
};

struct alignas(8) MergedEntry {
  Vertex neighbour;
  Weight weight;
};

// The members of each coarse vertex are a linked list.
struct Slots {
  Span<const Vertex> next;
  Span<const Vertex> first_members;
  Span<const Offset> starts;
  Extent extent;
};

// The members' rows, as they lead to coarse vertices.
struct FineRows {
  Graph fine;
  Span<const Vertex> image;

  [[nodiscard]] KERF_DEVICE Weight weight(Vertex v, int constraint) const { return fine.weight(v, constraint); }

  template <class Group, class Body>
  KERF_DEVICE void each_edge(Group& group, Vertex v, Body&& body) const {
    fine.each_edge(
        group, v, [&](Vertex u) { return image[u]; }, body);
  }
};

template <class Rows>
struct MergeRows {
  Rows rows;
  Slots slots;
  Span<MergedEntry> merged;
  Span<Offset> degrees;
  Span<Weight> weights;
  Span<Extent> extent;

  KERF_DEVICE void operator()(Team& team) const {
    Offset entries = 0;
    Offset longest = 0;
    const Vertex count = slots.extent.vertices;
    const int constraints = rows.fine.constraints;
    const auto slot_of = [&](Vertex c) { return Row{c, slots.starts[c + 1] - slots.starts[c]}; };
    team.each_row(count, slot_of, [&](auto& group, Vertex c) {
      const Offset slot = slots.starts[c];
      Weight first_weight = 0;
      // With `const Vertex`, nvcc 13.0 tries to fold these lambdas into the call of `greater` below, and crashes.
      const auto degree = group.template tally<Weight>(
          slots.starts[c + 1] - slot,
          [&](auto&& add) {
            first_weight = 0;
            for (Vertex v = slots.first_members[c]; v != kNone; v = slots.next[v]) {
              first_weight += rows.weight(v, 0);
              rows.each_edge(group, v,
                             [&](Vertex other, Weight w) { add(other, w & -static_cast<Weight>(other != c)); });
            }
          },
          [&](Vertex neighbour, Weight w, Vertex i) {
            merged[slot + i] = {neighbour, w};
          });
      if (!group.leader()) return;
      degrees[c] = degree;
      entries += degree;
      longest = greater<Offset>(longest, degree);
      weights[Index{c} * constraints] = first_weight;
      for (int constraint = 1; constraint < constraints; ++constraint) {
        Weight weight = 0;
        for (Vertex v = slots.first_members[c]; v != kNone; v = slots.next[v]) weight += rows.weight(v, constraint);
        weights[Index{c} * constraints + constraint] = weight;
      }
    });
    team.fold_sum(extent->entries, entries);
    team.fold_max(extent->longest_row, longest);
  }
};

// `coarse.offsets` holds the degrees at first.
void pack_rows(Executor& exec, OwnedGraph& coarse, Span<const Offset> slots, Span<const MergedEntry> merged);

// `extent` is 0 at first.
template <class Rows>
OwnedGraph merge_rows(Executor& exec, const Rows& rows, const Slots& slots, const Shape& shape, Span<Extent> extent,
                      Sizes sizes) {
  const Extent& loose = slots.extent;
  const int constraints = rows.fine.constraints;
  OwnedGraph coarse;
  coarse.offsets = Buffer<Offset>(exec, Index{loose.vertices} + 1);
  coarse.vertex_weights = Buffer<Weight>(exec, Index{loose.vertices} * constraints);
  const Buffer<MergedEntry> merged(exec, loose.entries);
  exec.launch_step("merge rows", shape,
                   MergeRows<Rows>{rows, slots, merged, coarse.offsets, coarse.vertex_weights, extent});
  const Extent packed = sizes == Sizes::kExact ? download_one(exec, extent) : loose;

  coarse.neighbours = Buffer<Vertex>(exec, packed.entries);
  coarse.edge_weights = Buffer<Weight>(exec, packed.entries);
  coarse.view = {loose.vertices, constraints,       packed.entries,      packed.longest_row,
                 coarse.offsets, coarse.neighbours, coarse.edge_weights, coarse.vertex_weights};
  pack_rows(exec, coarse, slots.starts, merged);
  return coarse;
}

}  // namespace kerf::KERF_FLAVOUR
