// What a command works on: a graph, or a mesh with its graph.
#pragma once

#include <optional>

#include "cli/settings.hpp"

namespace kerf::cli {

struct Input {
  Graph graph;
  std::optional<Mesh> mesh;
  std::optional<Coordinates> coordinates;  // Of the graph's vertices, if it is to be drawn.
};

Input load_graph_input(const Settings& settings);
Input load_mesh_input(const Settings& settings, const Context& context);
// Whichever the file holds. Only a mesh needs a device.
Input load_input(const Settings& settings);

}  // namespace kerf::cli
