#include "common/mesh_graph.hpp"

#include <algorithm>

#include "common/library.hpp"

namespace kerf::cli {
namespace {

constexpr Part kUnusedNode = -2;

kerf_mesh mesh_view(const Mesh& mesh, kerf_mesh_kind kind) {
  kerf_mesh shape = *mesh.file->mesh;
  shape.kind = kind;
  return shape;
}

// The reader has checked the mesh, so a fault can only be that its graph would be huge.
BuiltGraph dual_of(const Context& context, const kerf_mesh& shape) try {
  return mesh_graph(context, shape);
} catch (const Error& error) {
  if (error.status() != KERF_BAD_GRAPH) throw;
  throw Error(error.status(), std::string(error.what()) + " with --ncommon");
}

}  // namespace

Graph graph_of_mesh(const Context& context, const Mesh& mesh, const MeshGraphKind& kind) {
  using Sources = std::pair<BuiltGraph, MeshFile>;
  if (!kind.dual()) {
    if (mesh.file->element_weights.length > 0) {
      warn("the elements' weights play no part in a nodal graph; --gtype dual balances them");
    }
    const BuiltGraph built = mesh_graph(context, mesh_view(mesh, kind.kind));
    return Graph(*built, mesh.node_ids, std::make_shared<Sources>(built, mesh.file));
  }
  kerf_mesh shape = *mesh.file->corners;
  shape.common_nodes = kind.common_nodes_in(mesh);
  const BuiltGraph built = dual_of(context, shape);
  kerf_graph rows = *built;
  rows.constraints = static_cast<std::int32_t>(mesh.file->constraints);
  rows.vertex_weights = mesh.file->element_weights;
  return Graph(rows, Ids(), std::make_shared<Sources>(built, mesh.file));
}

MeshLabels label_mesh(const Context& context, const Mesh& mesh, kerf_mesh_kind kind, const Partition& of_graph) {
  std::vector<Part> induced = induce_labels(context, mesh_view(mesh, kind), of_graph);
  std::ranges::replace(induced, kNone, kUnusedNode);
  if (kind == KERF_MESH_DUAL) return {of_graph.labels, std::move(induced)};
  return {std::move(induced), of_graph.labels};
}

}  // namespace kerf::cli
