// Meshes in METIS's and Gmsh's formats.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "io/vertex_files.hpp"

namespace kerf::io {

// Element e has the nodes element_nodes[offsets[e]] up to offsets[e + 1], numbered from 0.
struct HostMesh {
  Vertex elements = 0;
  Vertex nodes = 0;  // Some may be in no element.
  int constraints = 1;
  Integers offsets;
  Array<Vertex> element_nodes;
  Integers element_weights;  // [element * constraints + constraint]; empty if the file has none.

  // A METIS file has none of these.
  int dimension = 0;                 // The highest of the elements.
  Array<std::uint8_t> types;         // See cell_types.hpp.
  Array<std::int64_t> element_tags;  // In the order of the file, like the elements.
  VertexIds node_ids;
  Coordinates coordinates;
  std::vector<Vertex> periodic_nodes;  // Pairs of a node and the one that it is an image of.
};

// The elements with only their corners, or nothing if none has other nodes.
struct CornerLists {
  Integers offsets;
  Array<Vertex> nodes;
};
std::optional<CornerLists> corner_lists(const HostMesh& mesh);

// METIS 4 has the elements' type in its header where METIS 5 has the number of their weights.
enum class MeshFormat { kMetis, kMetis4, kGmsh };

// "gmsh", "mesh" or "metis4". These names are those of no graph format.
std::optional<MeshFormat> mesh_format_named(std::string_view name);

// Gmsh's files are known by their content. Without a format, a file that is valid in both of METIS's is refused.
HostMesh read_mesh(const std::string& path, const Hooks& hooks = {}, std::optional<MeshFormat> format = {});

// A mesh if the content shows one, or if the name ends in .mesh or .msh and the file is no valid graph.
std::variant<HostGraph, HostMesh> read_graph_or_mesh(const std::string& path, const ReadOptions& options);

// In METIS 5's format. The caller commits.
void write_metis_mesh(OutputFile& file, const HostMesh& mesh);

}  // namespace kerf::io
