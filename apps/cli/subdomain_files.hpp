// A file for each part, with all that its process needs. docs/formats.md gives the layout.
#pragma once

#include <span>

#include "cli/outputs.hpp"

namespace kerf::cli {

void write_graph_subdomains(const Settings& settings, const Context& context, const Graph& graph,
                            std::span<const Part> labels, Part parts, OutputSet& files);

// The ghost cells are those near a part in `dual`.
void write_mesh_subdomains(const Settings& settings, const Context& context, const Mesh& mesh, const Graph& dual,
                           const MeshLabels& labels, Part parts, OutputSet& files);

}  // namespace kerf::cli
