#include <algorithm>

#include "cli/flags.hpp"
#include "cli/json.hpp"
#include "cli/outputs.hpp"
#include "cli/problem.hpp"

namespace kerf::cli {
namespace {

GraphStatistics measure_graph(const Graph& graph) {
  GraphStatistics statistics{
      .vertices = graph.vertices, .edges = graph.edges(), .total_edge_weight = total_edge_weight(graph)};
  for (int c = 0; c < graph.constraints; ++c) statistics.total_vertex_weights.push_back(total_vertex_weight(graph, c));
  for (Vertex v = 0; v < graph.vertices; ++v) {
    const std::int64_t degree = graph.offsets[v + 1] - graph.offsets[v];
    statistics.largest_degree = std::max(statistics.largest_degree, degree);
    if (degree == 0) ++statistics.isolated_vertices;
  }
  return statistics;
}

Facts statistics_facts(const GraphStatistics& statistics) {
  std::string weights;
  for (const Amount total : statistics.total_vertex_weights)
    weights += (weights.empty() ? "" : "; ") + amount_text(total);
  return {{"Vertices", grouped(statistics.vertices)},
          {"Edges", grouped(statistics.edges)},
          {"Constraints", grouped(std::ssize(statistics.total_vertex_weights))},
          {"Total vertex weight", weights},
          {"Total edge weight", amount_text(statistics.total_edge_weight)},
          {"Largest degree", grouped(statistics.largest_degree)},
          {"Isolated vertices", grouped(statistics.isolated_vertices)}};
}

Exit run_check(const Settings& given) {
  Settings settings = given;
  settings.device.device = KERF_DEVICE_CPU;  // Checking a mesh is no reason to start a GPU.
  check_settings(settings);
  const Input input = load_input(settings);
  const GraphStatistics statistics = measure_graph(input.graph);
  std::optional<MeshStatistics> mesh;
  if (input.mesh) mesh = {input.mesh->elements, input.mesh->nodes};
  if (settings.json) {
    print(statistics_json(settings, statistics, mesh));
  } else {
    print_summary(settings, aligned(joined(mesh_facts(mesh), statistics_facts(statistics))));
  }
  return Exit::kDone;
}

}  // namespace

Command check_command() {
  return {"check",
          "Read a graph or a mesh and print its size, or say what is wrong with it",
          {{"Operands", {graph_or_mesh_operand()}},
           {"Output", printing_flags()},
           {"Reading", joined(graph_or_mesh_reading_flags(), Flags{threads_flag()})},
           {"Meshes", mesh_graph_flags()}},
          {{"Find the line at fault in a file", "kerf check mesh.graph"},
           {"Count the edges of a stream", "xzcat web.txt.xz | kerf check - --format edges --json"}},
          run_check};
}

}  // namespace kerf::cli
