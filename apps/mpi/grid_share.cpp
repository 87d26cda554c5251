// A rank's rows of the grid that kerf_generate makes, which here may have over 2^31 vertices.
#include <fmt/core.h>

#include "core/limits.hpp"
#include "graph/stencil.hpp"
#include "mpi/share.hpp"
#include "mpi/world.hpp"

namespace kerf::cli {
namespace {

template <class Id>
io::Array<Id> list_neighbours(const Stencil<Index>& stencil, Index first, Index end, Index entries) {
  io::Array<Id> neighbours;
  neighbours.reserve(entries);
  for (Index v = first; v < end; ++v) {
    stencil.each_neighbour(v, [&](Index u) { neighbours.push_back(static_cast<Id>(u + 1)); });
  }
  return neighbours;
}

}  // namespace

Share generate_grid_share(const Recipe& recipe) {
  const Stencil<Index> stencil{{recipe.extents[0], recipe.extents[1], recipe.dimensions == 3 ? recipe.extents[2] : 1},
                               recipe.diagonals != 0};
  const Index most = std::min(kMaxDistributedVertices, Index{kMaxVertices} / 2 * ranks().count());
  Index vertices = 1;
  for (const Index extent : {stencil.box.x, stencil.box.y, stencil.box.z}) {
    if (extent < 1 || extent > most / vertices) {
      throw UsageError(fmt::format("a grid on this many ranks has from 1 to {} vertices", most));
    }
    vertices *= extent;
  }
  const Distribution starts = even_distribution(vertices, ranks().count());
  const Index first = starts[ranks().own()];
  const Index end = starts[ranks().own() + 1];
  io::Array<Index> offsets(end - first + 1);
  offsets[0] = 1;
  for (Index row = 0; row < end - first; ++row) {
    offsets[row + 1] = offsets[row];
    stencil.each_neighbour(first + row, [&](Index /*u*/) { ++offsets[row + 1]; });
  }
  const Index entries = offsets.back() - 1;
  Share share{{.vertices = static_cast<Vertex>(end - first), .offsets = io::Integers(std::move(offsets))}};
  if (vertices <= kMaxVertices) {
    share.rows.neighbours = list_neighbours<Vertex>(stencil, first, end, entries);
  } else {
    share.wide_neighbours = io::Integers(list_neighbours<Index>(stencil, first, end, entries));
  }
  return share;
}

}  // namespace kerf::cli
