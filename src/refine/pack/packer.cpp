#include "refine/pack/packer.hpp"

#include <algorithm>

#include "core/keys.hpp"
#include "core/limits.hpp"

namespace kerf::KERF_FLAVOUR {

constexpr int kWeightKeyBits = 61;
constexpr std::uint64_t kFixedKey = std::uint64_t{kWideLimit} + 1;

// Several weights count as their largest share of a constraint.
KERF_DEVICE inline std::uint64_t falling_weight_key(const Graph& graph, const Goal& goal, Vertex v) {
  if (goal.is_fixed(v)) return kFixedKey;
  if (graph.constraints == 1) return kWideLimit - graph.weight(v);
  Sum largest = 0;
  std::uint32_t kind = 0;
  for (int c = 0; c < graph.constraints; ++c) {
    largest = greater(largest, goal.normalised_weight(graph.weight(v, c), c));
    kind = derive(kind, low_half(graph.weight(v, c)));
  }
  return kWideLimit - join(largest, kind);
}

Vertex sort_by_weight(Executor& exec, const Graph& graph, const Goal& goal, Span<Index> order) {
  const Buffer<std::uint64_t> key_buffer(exec, graph.vertices);
  const auto count_buffer = zeros<Vertex>(exec, 1);
  const auto keys = key_buffer.span();
  const auto count = count_buffer.span();
  exec.launch("key by weight", {.work = graph.vertices}, [=] KERF_DEVICE(Team & team) {
    Vertex free = 0;
    team.each(graph.vertices, [&](Vertex v) {
      keys[v] = falling_weight_key(graph, goal, v);
      order[v] = v;
      free += static_cast<Vertex>(!goal.is_fixed(v));
    });
    team.fold_sum(*count, free);
  });
  exec.sort(keys.data(), order.data(), graph.vertices, kWeightKeyBits);
  return download_one(exec, count);
}

// Per constraint, what the free vertices weigh beyond the largest ceiling.
std::vector<Sum> weigh_oversize(Executor& exec, const Graph& graph, Span<const Index> free, Span<const Sum> ceilings) {
  const auto over_buffer = zeros<Sum>(exec, graph.constraints);
  const auto over = over_buffer.span();
  exec.launch("weigh oversize", {.work = free.size()}, [=] KERF_DEVICE(Team & team) {
    team.each(free.size(), [&](Index i) {
      for (int c = 0; c < graph.constraints; ++c) {
        const Sum excess = graph.weight(static_cast<Vertex>(free[i]), c) - ceilings[c];
        if (excess > 0) team.atomic_add(over[c], excess);
      }
    });
  });
  return download(exec, over);
}

Buffer<Part> pin_heavy_vertices(Executor& exec, const Graph& graph, const Goal& goal, Span<const Part> labels) {
  Buffer<Part> buffer(exec, graph.vertices);
  const Span<Part> pinned = buffer;
  exec.for_each("pin heavy vertices", graph.vertices, [=] KERF_DEVICE(Vertex v) {
    const Bounds bounds = goal.bounds[Index{labels[v]} * graph.constraints];
    const bool stays = goal.is_fixed(v) || is_heavy(graph.weight(v), bounds, goal.total_weights[0], graph.vertices);
    pinned[v] = stays ? labels[v] : kNone;
  });
  return buffer;
}

Packer::Packer(Executor& exec, const Graph& graph, const Goal& goal)
    : exec_(exec),
      graph_(graph),
      goal_(goal),
      loads_(exec, PartWeights::cells(graph, goal)),
      part_weights_(PartWeights::of(graph, goal, loads_)),
      order_(exec, graph.vertices),
      free_count_(sort_by_weight(exec, graph, goal, order_)) {}

Unavoidable Packer::unavoidable(const Request& request) const {
  const int constraints = graph_.constraints;
  std::vector<Sum> ceilings(constraints);
  for (std::size_t i = 0; i < request.bounds.size(); ++i) {
    ceilings[i % constraints] = std::max(ceilings[i % constraints], request.bounds[i].ceiling);
  }
  Unavoidable least{-free_count_, weigh_oversize(exec_, graph_, free_vertices(), upload(exec_, ceilings))};

  weigh(exec_, graph_, goal_.fixed, part_weights_);
  const std::vector<Sum> fixed_loads = download(exec_, loads_.span());
  for (Index part = 0; part < request.parts; ++part) {
    const Sum* const loads = &fixed_loads[part * (constraints + 1)];
    bool needs_vertex = false;
    for (int c = 0; c < constraints; ++c) {
      const Bounds& bounds = request.bounds[part * constraints + c];
      least.over[c] += std::max<Sum>(loads[c] - bounds.ceiling, 0);
      needs_vertex |= bounds.target > 0;
    }
    least.empty_parts += static_cast<Sum>(needs_vertex && loads[constraints] == 0);
  }
  least.empty_parts = std::max<Sum>(least.empty_parts, 0);
  return least;
}

}  // namespace kerf::KERF_FLAVOUR
