// The readers, for files that are already in memory.
#pragma once

#include "io/mesh_file.hpp"
#include "io/text.hpp"
#include "io/vertex_files.hpp"

namespace kerf::io {

// What the next function would take a file for that starts so, after checking the options against it.
Format format_of_start(InputFile start, const ReadOptions& options, const Workers& workers);
HostGraph parse_graph_file(InputFile file, const ReadOptions& options, Workers& workers);
HostMesh parse_mesh_file(InputFile file, std::optional<MeshFormat> format, Workers& workers);
HostMesh parse_gmsh(InputFile file, Workers& workers);
HostMesh parse_metis_mesh(const Text& text, std::optional<MeshFormat> format, Workers& workers);
std::vector<Part> parse_partition(const Text& text, Vertex vertices, const VertexIds& ids, const PartitionRules& rules);
std::vector<double> parse_targets(const Text& text, Part parts, int constraints);
std::vector<Sum> parse_ceilings(const Text& text, Part parts, int constraints);
VertexWeights parse_vertex_weights(const Text& text, Vertex vertices, const VertexIds& ids,
                                   const std::vector<std::string>& chosen = {});
Coordinates parse_coordinates(const Text& text, Vertex vertices, const VertexIds& ids);

// The files of one row per vertex are small next to the graph, and need no threads.
inline Text load_text(const std::string& path) {
  Workers workers({.threads = 1});
  return Text(load_file(path, workers));
}

}  // namespace kerf::io
