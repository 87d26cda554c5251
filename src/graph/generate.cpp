#include "graph/generate.hpp"

#include <bit>

#include "graph/stencil.hpp"

namespace kerf::KERF_BACKEND {
namespace {

// The index-th output of SplitMix64 (Steele, Lea and Flood). The engine's 32-bit hash has too few values for edges.
KERF_DEVICE std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = seed + (index + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

// Points numbered cell by cell, so that a vertex's neighbours lie in a few runs of ids.
struct Cloud {
  Box box;
  Index radius = 0;
  Span<const LatticePoint> points;
  Span<const Vertex> cell_starts;

  [[nodiscard]] KERF_DEVICE LatticePoint point(Vertex v) const { return points[v]; }

  [[nodiscard]] KERF_DEVICE LatticePoint cell(LatticePoint at) const {
    const auto along = [](Index steps, Index cells) { return static_cast<Vertex>(steps * cells >> kLatticeBits); };
    return {along(at.x, box.x), along(at.y, box.y), along(at.z, box.z)};
  }

  template <class Body>
  KERF_DEVICE void each_neighbour(Vertex v, Body&& body) const {
    const LatticePoint at = points[v];
    each_line_around(box, cell(at), [&](Index /*y*/, Index /*z*/, Index first, Index last) {
      for (Vertex u = cell_starts[first]; u < cell_starts[last + 1]; ++u) {
        const LatticePoint other = points[u];
        const Index dx = other.x - at.x;
        const Index dy = other.y - at.y;
        const Index dz = other.z - at.z;
        if (u != v && dx * dx + dy * dy + dz * dz <= radius * radius) body(u);
      }
    });
  }
};

struct OwnedCloud {
  Cloud view;
  Buffer<LatticePoint> points;
  Buffer<Vertex> cell_starts;
};

KERF_DEVICE LatticePoint draw_point(const Blueprint& plan, std::uint64_t draw) {
  const std::uint64_t stream = random_bits(plan.seed, draw);
  const auto along = [&](int axis) {
    return axis < plan.dimensions ? static_cast<std::int32_t>(random_bits(stream, axis) >> (64 - kLatticeBits)) : 0;
  };
  return {along(0), along(1), along(2)};
}

OwnedCloud scatter_points(Executor& exec, const Blueprint& plan) {
  const Index cells = plan.box.x * plan.box.y * plan.box.z;
  const Cloud shape = {plan.box, plan.radius};
  OwnedCloud cloud = {shape, {}, zeros<Vertex>(exec, cells + 1)};
  const Span<Vertex> starts = cloud.cell_starts;
  const Buffer<std::uint64_t> sorted(exec, plan.vertices);
  const Span<std::uint64_t> keys = sorted;
  exec.launch("generate.cells", {.work = plan.vertices}, [=] KERF_DEVICE(Team & team) {
    team.each(plan.vertices, [&](Vertex draw) {
      const LatticePoint at = shape.cell(draw_point(plan, draw));
      const Index cell = (at.z * plan.box.y + at.y) * plan.box.x + at.x;
      keys[draw] = std::uint64_t(draw) << 32U | std::uint64_t(cell);
      team.atomic_add(starts[cell], 1);
    });
  });
  exclusive_scan(exec, starts);
  exec.sort(keys.data(), nullptr, plan.vertices, static_cast<int>(std::bit_width(std::uint64_t(cells))));

  cloud.points = Buffer<LatticePoint>(exec, plan.vertices);
  const Span<LatticePoint> points = cloud.points;
  exec.for_each("generate.points", plan.vertices,
                [=] KERF_DEVICE(Vertex v) { points[v] = draw_point(plan, keys[v] >> 32U); });
  cloud.view = {plan.box, plan.radius, points, starts};
  return cloud;
}

Span<Vertex> allocate_ids(Executor& exec, HeldIntegers& array, Index count) {
  array.bits32 = Buffer<Vertex>(exec, count);
  array.view.bits32 = array.bits32.span();
  return array.bits32;
}

// Finding the neighbours twice is cheaper than keeping them anywhere but in the result.
template <class Space>
RawGraph collect_rows(Executor& exec, Vertex vertices, const Space& space) {
  RawGraph rows = {.vertices = vertices};
  rows.offsets.bits64 = zeros<Index>(exec, Index{vertices} + 1);
  const Span<Index> offsets = rows.offsets.bits64;
  rows.offsets.view.bits64 = offsets;
  exec.for_each("generate.count", vertices, [=] KERF_DEVICE(Vertex v) {
    Index degree = 0;
    space.each_neighbour(v, [&](Vertex /*u*/) { ++degree; });
    offsets[v] = degree;
  });
  exclusive_scan(exec, offsets);

  const Span<Vertex> neighbours = allocate_ids(exec, rows.neighbours, download_one(exec, offsets, vertices));
  exec.for_each("generate.fill", vertices, [=] KERF_DEVICE(Vertex v) {
    Index place = offsets[v];
    space.each_neighbour(v, [&](Vertex u) { neighbours[place++] = u; });
  });
  return rows;
}

template <class Space>
Buffer<double> collect_coordinates(Executor& exec, const Blueprint& plan, const Space& space, double step) {
  const Index dimensions = plan.dimensions;
  Buffer<double> result(exec, plan.vertices * dimensions);
  const Span<double> coordinates = result;
  exec.for_each("generate.coordinates", plan.vertices, [=] KERF_DEVICE(Vertex v) {
    const LatticePoint at = space.point(v);
    coordinates[v * dimensions] = at.x * step;
    coordinates[v * dimensions + 1] = at.y * step;
    if (dimensions == 3) coordinates[v * dimensions + 2] = at.z * step;
  });
  return result;
}

// A permutation of the ids below 2^scale, so that an id says nothing of its degree.
KERF_DEVICE Vertex shuffle(const Blueprint& plan, std::uint64_t id) {
  const std::uint64_t mask = (std::uint64_t{1} << plan.scale) - 1;
  for (std::uint64_t round = 0; round < 3; ++round) {
    const std::uint64_t key = random_bits(~plan.seed, round);
    id = (id * (key | 1U) + (key >> 32U)) & mask;
    id ^= id >> (plan.scale / 2 + 1);
  }
  return static_cast<Vertex>(id);
}

RawGraph draw_rmat_edges(Executor& exec, const Blueprint& plan) {
  RawGraph edges = {.vertices = plan.vertices, .symmetrize = true};
  const Span<Vertex> tails = allocate_ids(exec, edges.sources, plan.draws);
  const Span<Vertex> heads = allocate_ids(exec, edges.neighbours, plan.draws);
  exec.for_each("generate.rmat", plan.draws, [=] KERF_DEVICE(Index draw) {
    const std::uint64_t stream = random_bits(plan.seed, draw);
    std::uint64_t row = 0;
    std::uint64_t column = 0;
    for (int level = 0; level < plan.scale; ++level) {
      const std::uint64_t chance = random_bits(stream, level) >> 32U;
      const auto passed = [&](std::uint64_t threshold) { return chance >= threshold ? 1U : 0U; };
      const unsigned quadrant = passed(plan.first) + passed(plan.second) + passed(plan.third);
      row = 2 * row + quadrant / 2;
      column = 2 * column + quadrant % 2;
    }
    tails[draw] = shuffle(plan, row);
    heads[draw] = shuffle(plan, column);
  });
  return edges;
}

}  // namespace

RawGraph generate_graph(Executor& exec, const Blueprint& plan) {
  if (plan.kind == KERF_RECIPE_RMAT) return draw_rmat_edges(exec, plan);
  if (plan.kind == KERF_RECIPE_GRID)
    return collect_rows(exec, plan.vertices, Stencil<Vertex>{plan.box, plan.diagonals});
  return collect_rows(exec, plan.vertices, scatter_points(exec, plan).view);
}

Buffer<double> generate_coordinates(Executor& exec, const Blueprint& plan) {
  if (plan.kind == KERF_RECIPE_GRID) return collect_coordinates(exec, plan, Stencil<Vertex>{plan.box}, 1);
  return collect_coordinates(exec, plan, scatter_points(exec, plan).view, 1.0 / (Index{1} << kLatticeBits));
}

}  // namespace kerf::KERF_BACKEND
