#include "report/vtk.hpp"

#include <fmt/core.h>

#include "common/library.hpp"

namespace kerf::report {

void write_vtk(const Subject& subject, io::OutputFile& file) {
  const cli::Graph& graph = subject.graph;
  const auto& [dimensions, values] = *subject.coordinates;
  file.write(fmt::format(
      "# vtk DataFile Version 3.0\nA partition by kerf\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS {} double\n",
      graph.vertices));
  for (std::size_t at = 0; at < values.size(); at += dimensions) {
    file.write(fmt::format("{} {} {}\n", values[at], values[at + 1], dimensions == 3 ? values[at + 2] : 0));
  }

  // A point shows only as part of a cell, so each isolated vertex gets its own.
  std::vector<Vertex> isolated;
  for (Vertex v = 0; v < graph.vertices; ++v) {
    if (graph.offsets[v] == graph.offsets[v + 1]) isolated.push_back(v);
  }
  const Index cells = graph.edges() + std::ssize(isolated);
  file.write(fmt::format("CELLS {} {}\n", cells, 3 * graph.edges() + 2 * std::ssize(isolated)));
  cli::each_edge(graph, [&](Vertex u, Vertex v) { file.write(fmt::format("2 {} {}\n", u, v)); });
  for (const Vertex v : isolated) file.write(fmt::format("1 {}\n", v));
  constexpr int kVtkVertex = 1;
  constexpr int kVtkLine = 3;
  file.write(fmt::format("CELL_TYPES {}\n", cells));
  for (Index cell = 0; cell < cells; ++cell) file.write(cell < graph.edges() ? kVtkLine : kVtkVertex, '\n');

  const std::span<const Part> labels = subject.labels;
  constexpr std::string_view kPartArray = "SCALARS part int 1\nLOOKUP_TABLE default\n";
  file.write(fmt::format("POINT_DATA {}\n{}", graph.vertices, kPartArray));
  for (const Part part : labels) file.write(part, '\n');
  file.write(fmt::format("CELL_DATA {}\n{}", cells, kPartArray));
  cli::each_edge(graph, [&](Vertex u, Vertex v) { file.write(labels[u] == labels[v] ? labels[u] : -1, '\n'); });
  for (const Vertex v : isolated) file.write(labels[v], '\n');
}

}  // namespace kerf::report
