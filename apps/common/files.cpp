#include "common/files.hpp"

#include <array>
#include <kerf/halo.hpp>

#include "common/program.hpp"

namespace kerf::cli {

const char* flag_for(std::int32_t term) {
  static constexpr std::array kFlags{"--format", "--symmetrize", "--weights",   "--weight-scale",
                                     "--header", "--no-header",  "--text-ids",  "--columns",
                                     "--nodes",  "--vertices",   "'kerf mesh'", "--weight-columns"};
  static_assert(kFlags.size() == KERF_TERM_WEIGHT_COLUMNS + 1);
  return term < std::ssize(kFlags) ? kFlags[term] : nullptr;
}

FileOptions for_terminal(FileOptions options, ProgressBar* bar) {
  options.spell = flag_for;
  options.warn = [](const char* message, void* /*user*/) { warn(message); };
  options.user = bar;
  options.progress = [](const char* phase, double fraction, void* user) {
    if (user != nullptr) static_cast<ProgressBar*>(user)->update(phase, fraction);
    return 0;
  };
  return options;
}

bool Ids::arbitrary() const {
  if (id_names != nullptr) return true;
  const Integers numbers{id_numbers};
  const std::int64_t first = numbers.empty() ? first_id : numbers[0];
  return (first != 0 && first != 1) || (!numbers.empty() && numbers[numbers.size() - 1] - first >= numbers.size());
}

std::string Ids::text(Vertex v) const {
  if (id_names != nullptr) return id_names[v];
  return std::to_string(id_numbers.length == 0 ? first_id + v : Integers{id_numbers}[v]);
}

Graph::Graph(const kerf_graph& rows, const Ids& names, std::shared_ptr<const void> holder)
    : csr(rows),
      ids(names),
      owner(std::move(holder)),
      vertices(static_cast<Vertex>(rows.vertices)),
      constraints(rows.constraints),
      offsets{rows.offsets},
      neighbours(static_cast<const Vertex*>(rows.neighbours.data), rows.neighbours.length),
      edge_weights{rows.edge_weights},
      vertex_weights{rows.vertex_weights},
      vertex_sizes{rows.vertex_sizes} {}

std::vector<double> Graph::vertex_scales() const {
  const std::span<const double> scales = reals_of(ids.vertex_scales);
  return scales.empty() ? std::vector<double>(constraints, 1) : std::vector(scales.begin(), scales.end());
}

Mesh::Mesh(MeshFile read)
    : file(std::move(read)),
      elements(static_cast<Vertex>(file->mesh->elements)),
      nodes(static_cast<Vertex>(file->mesh->nodes)),
      offsets{file->mesh->offsets},
      element_nodes(static_cast<const Vertex*>(file->mesh->element_nodes.data), file->mesh->element_nodes.length),
      element_tags{file->element_tags},
      node_ids(1, file->node_tags),
      types(to_vector<std::int32_t>(file->element_types)) {
  const auto* const xyz = static_cast<const double*>(file->coordinates.data);
  if (file->coordinates.length > 0) coordinates = {3, {xyz, xyz + file->coordinates.length}};
}

Graph read_graph_file(const std::string& path, const FileOptions& options) {
  kerf_graph_file* file = nullptr;
  check_file_call(kerf_graph_read(path.c_str(), &options, &file));
  return Graph(GraphFile(file, kerf_graph_file_free));
}

Mesh read_mesh_file(const std::string& path, const FileOptions& options) {
  kerf_mesh_file* file = nullptr;
  check_file_call(kerf_mesh_read(path.c_str(), &options, &file));
  return Mesh({file, kerf_mesh_file_free});
}

std::vector<Part> read_labels(const std::string& path, const Graph& graph, int rules, Index bound) {
  const FileOptions options = for_terminal();
  std::vector<Part> labels(graph.vertices);
  check_file_call(kerf_labels_read(path.c_str(), &graph.ids, rules, bound, &options, output(labels)));
  return labels;
}

Coordinates read_coordinates(const std::string& path, Vertex vertices, const Ids& ids) {
  const FileOptions options = for_terminal();
  Coordinates read{.values = std::vector<double>(Index{3} * vertices)};
  check_file_call(kerf_coordinates_read(path.c_str(), &ids, vertices, &options, read.values.data(), &read.dimensions));
  read.values.resize(Index{read.dimensions} * vertices);
  return read;
}

}  // namespace kerf::cli
