// The programs' side of kerf/files.h: its calls in the command line's words, and views of what they give.
#pragma once

#include <kerf/files.hpp>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/progress_bar.hpp"
#include "core/portable.hpp"

namespace kerf::cli {

// Its message begins with the file, if one is at fault.
class FileError : public Error {
 public:
  using Error::Error;
};

inline void check_file_call(kerf_status status) {
  if (status != KERF_OK) throw FileError(status, kerf_message());
}

const char* flag_for(std::int32_t term);

// `options`, made to name flags, to warn on standard error and to move `bar`, which must outlive them.
FileOptions for_terminal(FileOptions options = {}, ProgressBar* bar = nullptr);

// In host memory, and of either width.
struct Integers : kerf_array {
  [[nodiscard]] bool empty() const { return length == 0; }
  [[nodiscard]] Index size() const { return length; }
  [[nodiscard]] std::int64_t operator[](Index i) const {
    return type == KERF_INT64 ? static_cast<const std::int64_t*>(data)[i] : static_cast<const std::int32_t*>(data)[i];
  }
};

inline std::span<const double> reals_of(const kerf_array& array) {
  return {static_cast<const double*>(array.data), static_cast<std::size_t>(array.length)};
}

struct Ids : kerf_graph_file {
  explicit Ids(const kerf_graph_file& file) : kerf_graph_file(file) {}
  explicit Ids(std::int64_t first = 1, kerf_array numbers = {})
      : kerf_graph_file{sizeof(kerf_graph_file), nullptr, numbers, nullptr, first} {}

  // True if a file of one part per line is of little use without the ids.
  [[nodiscard]] bool arbitrary() const;
  [[nodiscard]] std::string text(Vertex v) const;
};

// A clean graph in host memory, with 32-bit neighbours. `owner` keeps the arrays of `rows` and `names`.
struct Graph {
  explicit Graph(const kerf_graph& rows = GraphView(), const Ids& names = Ids(),
                 std::shared_ptr<const void> holder = nullptr);
  explicit Graph(const GraphFile& file) : Graph(*file->graph, Ids(*file), file) {}

  [[nodiscard]] Index edges() const { return std::ssize(neighbours) / 2; }
  // As in kerf_graph_file.
  [[nodiscard]] std::span<const double> edge_values() const { return reals_of(ids.edge_values); }
  [[nodiscard]] std::span<const double> vertex_values() const { return reals_of(ids.vertex_values); }
  [[nodiscard]] double edge_scale() const { return ids.edge_scale.length == 0 ? 1 : reals_of(ids.edge_scale)[0]; }
  [[nodiscard]] std::vector<double> vertex_scales() const;

  kerf_graph csr;
  Ids ids;
  std::shared_ptr<const void> owner;
  Vertex vertices;
  int constraints;
  Integers offsets;
  std::span<const Vertex> neighbours;
  Integers edge_weights;  // Empty if all are 1, like the next two.
  Integers vertex_weights;
  Integers vertex_sizes;
};

struct Coordinates {
  int dimensions = 0;          // 2 or 3; 0 if there are none.
  std::vector<double> values;  // [vertex * dimensions + axis]
};

// Element e has the nodes element_nodes[offsets[e]] up to offsets[e + 1].
struct Mesh {
  explicit Mesh(MeshFile read);

  MeshFile file;
  Vertex elements;
  Vertex nodes;
  Integers offsets;
  std::span<const Vertex> element_nodes;
  Integers element_tags;
  Ids node_ids;
  // A METIS file has neither, so the command line may supply them.
  std::vector<std::int32_t> types;
  Coordinates coordinates;
};

Graph read_graph_file(const std::string& path, const FileOptions& options);
Mesh read_mesh_file(const std::string& path, const FileOptions& options);
// `rules` and `bound` are as for kerf_labels_read.
std::vector<Part> read_labels(const std::string& path, const Graph& graph, int rules, Index bound);
Coordinates read_coordinates(const std::string& path, Vertex vertices, const Ids& ids);

// `read` is kerf_targets_read or kerf_ceilings_read.
template <class T>
std::vector<T> read_by_part(kerf_status (*read)(const char*, std::int64_t, std::int32_t, T*), const std::string& path,
                            Index parts, int constraints) {
  std::vector<T> values(lesser<Index>(parts * constraints, KERF_MAX_PARTS));  // The library refuses more.
  check_file_call(read(path.c_str(), parts, constraints, values.data()));
  return values;
}

}  // namespace kerf::cli
