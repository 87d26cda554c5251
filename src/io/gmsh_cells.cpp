#include "io/gmsh_cells.hpp"

#include <algorithm>

#include "core/limits.hpp"
#include "io/cell_types.hpp"
#include "io/mesh_sides.hpp"

namespace kerf::io {
namespace {

CellBatch joined_batches(std::vector<CellBatch> batches) {
  CellBatch all;
  for (CellBatch& batch : batches) {
    all.types.insert(all.types.end(), batch.types.begin(), batch.types.end());
    all.tags.insert(all.tags.end(), batch.tags.begin(), batch.tags.end());
    all.nodes.insert(all.nodes.end(), batch.nodes.begin(), batch.nodes.end());
    batch = {};
  }
  return all;
}

}  // namespace

void gather_cells(std::vector<CellBatch> batches, bool has_repeats, const std::string& file, const Workers& workers,
                  HostMesh& mesh) {
  const CellBatch all = joined_batches(std::move(batches));
  const Index listed = std::ssize(all.types);
  if (listed == 0) {
    throw InputError(file, 0, "the file holds no lines, faces or volumes; 'gmsh -2' or 'gmsh -3' meshes a geometry");
  }
  if (listed > kMaxVertices)
    throw InputError(file, 0, join("the file has ", listed, " elements; the limit is ", kMaxVertices));
  Array<Index> starts{0};
  for (const std::uint8_t type : all.types) starts.push_back(starts.back() + cell_type(type).nodes);
  const auto nodes_of = [&](Index e) { return std::span(all.nodes).subspan(starts[e], starts[e + 1] - starts[e]); };
  const std::vector<bool> is_side = find_sides(static_cast<Vertex>(listed), mesh.nodes, [&](Vertex e) {
    const CellType& type = cell_type(all.types[e]);
    return ElementShape{.dimension = type.dimension, .corners = nodes_of(e).first(type.corners)};
  });

  Array<Index> offsets{0};
  mesh.element_nodes.reserve(all.nodes.size());
  Index repeats = 0;
  for (Index e = 0; e < listed; ++e) {
    if (is_side[e]) continue;
    if (has_repeats && e > 0 && all.types[e] == all.types[e - 1] &&
        std::ranges::is_permutation(nodes_of(e), nodes_of(e - 1))) {
      ++repeats;
      continue;
    }
    mesh.element_nodes.insert(mesh.element_nodes.end(), nodes_of(e).begin(), nodes_of(e).end());
    offsets.push_back(std::ssize(mesh.element_nodes));
    mesh.types.push_back(all.types[e]);
    mesh.element_tags.push_back(all.tags[e]);
    mesh.dimension = greater(mesh.dimension, cell_type(all.types[e]).dimension);
  }
  mesh.elements = static_cast<Vertex>(mesh.types.size());
  mesh.offsets = Integers(std::move(offsets));
  if (repeats == 0) return;
  workers.warn(located(
      file, 0, join("a cell that is listed again for another physical group counts once (", repeats, " in all)")));
}

}  // namespace kerf::io
