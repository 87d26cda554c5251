// From a mesh as a file gave it to its graph, and from the graph's partition back to the mesh.
#pragma once

#include <kerf/mesh.hpp>
#include <optional>
#include <span>
#include <vector>

#include "common/files.hpp"

namespace kerf::cli {

struct MeshGraphKind {
  kerf_mesh_kind kind = KERF_MESH_DUAL;
  std::optional<std::int32_t> common_nodes;  // Default: a face if the elements' types are known, else one node.

  [[nodiscard]] bool dual() const { return kind == KERF_MESH_DUAL; }
  [[nodiscard]] std::int32_t common_nodes_in(const Mesh& mesh) const {
    return common_nodes.value_or(mesh.file->corners->common_nodes);
  }
};

// A dual graph has the elements' weights, and a nodal one the nodes' ids.
Graph graph_of_mesh(const Context& context, const Mesh& mesh, const MeshGraphKind& kind);

struct MeshLabels {
  std::vector<Part> elements;
  std::vector<Part> nodes;  // With a dual graph, -2 for one in no element, as from mpmetis.
};

MeshLabels label_mesh(const Context& context, const Mesh& mesh, kerf_mesh_kind kind, const Partition& of_graph);

}  // namespace kerf::cli
