#include "cli/input.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/problem.hpp"
#include "common/library.hpp"
#include "io/cell_types.hpp"

namespace kerf::cli {
namespace {

// Each element lies at the mean of its nodes.
Coordinates element_centres(const Mesh& mesh, const Coordinates& nodes) {
  const Index dimensions = nodes.dimensions;
  Coordinates centres{nodes.dimensions, std::vector<double>(mesh.elements * dimensions)};
  for (Vertex element = 0; element < mesh.elements; ++element) {
    const auto corners = static_cast<double>(mesh.offsets[element + 1] - mesh.offsets[element]);
    for (Index i = mesh.offsets[element]; i < mesh.offsets[element + 1]; ++i) {
      for (Index axis = 0; axis < dimensions; ++axis) {
        centres.values[element * dimensions + axis] +=
            nodes.values[mesh.element_nodes[i] * dimensions + axis] / corners;
      }
    }
  }
  return centres;
}

// A METIS file has no types, so they are told from the number of nodes and from whether the mesh is flat.
void infer_types(Mesh& mesh, const std::string& file) {
  const auto& [dimensions, values] = mesh.coordinates;
  bool is_flat = true;
  for (std::size_t z = 2; dimensions == 3 && z < values.size(); z += 3) is_flat = is_flat && values[z] == values[2];
  for (Vertex element = 0; element < mesh.elements; ++element) {
    const Index nodes = mesh.offsets[element + 1] - mesh.offsets[element];
    const int type = io::linear_cell_type(nodes, is_flat);
    if (type == 0) {
      throw FileError(KERF_BAD_FILE, fmt::format("{}: --vtu cannot tell the type of element {}, which has {} nodes",
                                                 file, element + 1, nodes));
    }
    mesh.types.push_back(type);
  }
}

Input input_of_mesh(const Settings& settings, const Context& context, Mesh mesh) {
  if (!settings.in.coordinates.empty()) {
    mesh.coordinates = read_coordinates(settings.in.coordinates, mesh.nodes, mesh.node_ids);
  }
  const bool has_places = mesh.coordinates.dimensions > 0;
  if (!has_places && !(settings.out.vtu.empty() && settings.out.vtk.empty())) {
    throw UsageError(fmt::format("{} needs --coordinates, since a METIS mesh has none",
                                 settings.out.vtu.empty() ? "--vtk" : "--vtu"));
  }
  Input input{with_weights(settings, context, graph_of_mesh(context, mesh, settings.mesh.graph))};
  if (!settings.out.vtu.empty() && mesh.types.empty()) infer_types(mesh, settings.in.graph);
  if (has_places && !(settings.out.report.empty() && settings.out.vtk.empty())) {
    input.coordinates = settings.mesh.graph.dual() ? element_centres(mesh, mesh.coordinates) : mesh.coordinates;
  }
  input.mesh = std::move(mesh);
  return input;
}

void check_drawing_flags(const Settings& settings) {
  const bool has_coordinates = !settings.in.coordinates.empty();
  if (!has_coordinates && !settings.out.vtk.empty()) throw UsageError("--vtk needs --coordinates");
  if (has_coordinates && settings.out.report.empty() && settings.out.vtk.empty()) {
    throw UsageError("--coordinates has no use for a graph without --report or --vtk");
  }
}

Input input_of_graph(const Settings& settings, Graph graph) {
  if (settings.mesh.flag != nullptr) {
    throw UsageError(fmt::format("{} is for meshes, but {} was read as a graph; --format mesh reads a METIS mesh",
                                 settings.mesh.flag, settings.in.graph));
  }
  auto coordinates = load_coordinates(settings, graph.vertices, graph.ids);
  return {std::move(graph), std::nullopt, std::move(coordinates)};
}

}  // namespace

Input load_graph_input(const Settings& settings) {
  check_drawing_flags(settings);
  return input_of_graph(settings, load_graph(settings));
}

Input load_mesh_input(const Settings& settings, const Context& context) {
  const auto read = [&] {
    ProgressBar bar(!settings.quiet);
    return read_mesh_file(settings.in.graph, read_options(settings, &bar));
  };
  return input_of_mesh(settings, context, read());
}

Input load_input(const Settings& settings) {
  kerf_graph_file* graph = nullptr;
  kerf_mesh_file* mesh = nullptr;
  {
    ProgressBar bar(!settings.quiet);
    const FileOptions options = read_options(settings, &bar);
    check_file_call(kerf_graph_or_mesh_read(settings.in.graph.c_str(), &options, &graph, &mesh));
  }
  const GraphFile graph_file(graph, kerf_graph_file_free);
  const MeshFile mesh_file(mesh, kerf_mesh_file_free);
  if (graph_file) {
    check_drawing_flags(settings);
    return input_of_graph(settings, Graph(graph_file));
  }
  const FileOptions& given = settings.read;
  if (given.symmetrize != 0 || given.weights != 0 || given.weight_scale != 0 || given.header >= 0 ||
      !settings.columns.empty() || given.text_ids != 0 || given.vertices > 0 || !settings.in.nodes.empty()) {
    throw UsageError(fmt::format("{} is a mesh, so the flags for edge lists, matrices and --symmetrize do not apply",
                                 settings.in.graph));
  }
  return input_of_mesh(settings, Context(settings.device), Mesh(mesh_file));
}

}  // namespace kerf::cli
