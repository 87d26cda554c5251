// What the readers of files.h hand to the caller.
#pragma once

#include "api/files/options.hpp"
#include "io/mesh_file.hpp"

namespace kerf {

// The first applies the call's options for weights. kerf_graph_file_free and kerf_mesh_file_free delete them.
kerf_graph_file* publish_file(const FileCall& call, io::HostGraph graph);
kerf_mesh_file* publish_file(io::HostMesh mesh);

// A caller's `ids`, checked against the number of vertices.
io::VertexIds read_ids_argument(const kerf_graph_file* given, Index vertices);

}  // namespace kerf
