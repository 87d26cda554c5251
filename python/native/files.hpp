// The functions of kerf/files.h.
#pragma once

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <cerrno>
#include <kerf/files.hpp>

#include "arguments.hpp"
#include "results.hpp"

namespace kerf::python {

// Paths and messages are in the file system's encoding, whatever bytes they hold.
inline nb::object text_of(const char* bytes) { return nb::steal(PyUnicode_DecodeFSDefault(bytes)); }

struct IoError {
  int number;
  std::string message;
};

inline const char* keyword_for(std::int32_t term) {
  static constexpr std::array kKeywords{"format",      "symmetrize=True", "weights=True",  "weight_scale",
                                        "header=True", "header=False",    "text_ids=True", "columns",
                                        "nodes",       "vertices",        "read_mesh",     "weight_columns"};
  static_assert(kKeywords.size() == KERF_TERM_WEIGHT_COLUMNS + 1);
  return term < std::ssize(kKeywords) ? kKeywords[term] : nullptr;
}

// Returns the file, and puts its warnings in `to`. The strings of `arguments` are bytes.
template <class File>
std::shared_ptr<const File> read_file(kerf_status (*read)(const char*, const kerf_file_options*, File**),
                                      void (*release)(File*), const nb::bytes& path, const nb::dict& arguments,
                                      nb::dict& to) {
  struct Listener {
    Watch watch;
    std::vector<std::string> warnings;
  } listener;
  Fields fields(arguments);
  FileOptions options;
  KERF_READ(options, format);
  KERF_READ(options, symmetrize);
  KERF_READ(options, weights);
  KERF_READ(options, weight_scale);
  KERF_READ(options, header);
  KERF_READ(options, text_ids);
  KERF_READ(options, nodes);
  KERF_READ(options, vertices);
  KERF_READ(options, vertex_weights);
  KERF_READ(options, weight_columns);
  KERF_READ(options, balance_degree);
  KERF_READ(options, threads);
  fields.read("source_column", options.column_list[0]);
  fields.read("target_column", options.column_list[1]);
  fields.read("weight_column", options.column_list[2]);
  options.spell = keyword_for;
  options.user = &listener;
  options.warn = [](const char* text, void* user) { static_cast<Listener*>(user)->warnings.emplace_back(text); };
  options.progress = [](const char* phase, double fraction, void* user) {
    return Watch::forward(phase, fraction, &static_cast<Listener*>(user)->watch);
  };
  auto file = listener.watch.run([&, name = path.c_str()] {
    File* made = nullptr;
    const kerf_status status = read(name, &options, &made);
    if (const int cause = errno; status == KERF_IO_ERROR) throw IoError{cause, kerf_message()};
    throw_if_failed(status);
    return std::shared_ptr<const File>(made, release);
  });
  nb::list warnings;
  for (const std::string& text : listener.warnings) warnings.append(text_of(text.c_str()));
  to["warnings"] = warnings;
  return file;
}

inline nb::dict read_graph_file(const nb::bytes& path, const nb::dict& arguments) {
  nb::dict to;
  const GraphFile file = read_file(kerf_graph_read, kerf_graph_file_free, path, arguments, to);
  const Exporter exporter(file);
  nb::list names;
  for (std::int64_t v = 0; file->id_names != nullptr && v < file->graph->vertices; ++v)
    names.append(text_of(file->id_names[v]));
  kerf_graph in_own_units = *file->graph;
  if (file->edge_values.length > 0) in_own_units.edge_weights = file->edge_values;
  if (file->vertex_values.length > 0) in_own_units.vertex_weights = file->vertex_values;
  to["arrays"] = describe(in_own_units, exporter);
  to["reorders_nodes"] = file->reorders_nodes != 0;
  to["constraints"] = file->graph->constraints;
  to["first_id"] = file->first_id;
  to["numbers"] = exporter.optional(file->id_numbers);
  to["names"] = names;
  return to;
}

inline nb::dict read_mesh_file(const nb::bytes& path, const nb::dict& arguments) {
  nb::dict to;
  const MeshFile file = read_file(kerf_mesh_read, kerf_mesh_file_free, path, arguments, to);
  const Exporter exporter(file);
  if (file->corners->element_nodes.length < file->mesh->element_nodes.length) {
    to["corners"] = nb::make_tuple(exporter(file->corners->offsets), exporter(file->corners->element_nodes));
  }
  to["dimension"] = file->dimension;
  to["nodes"] = file->mesh->nodes;
  to["constraints"] = file->constraints;
  to["offsets"] = exporter(file->mesh->offsets);
  to["element_nodes"] = exporter(file->mesh->element_nodes);
  to["element_dimensions"] = exporter.optional(file->mesh->element_dimensions);
  to["periodic_nodes"] = exporter.optional(file->mesh->periodic_nodes);
  to["element_weights"] = exporter.optional(file->element_weights);
  return to;
}

inline void find_mesh_sides(const nb::dict& arguments) {
  Fields fields(arguments);
  const MeshView mesh = read_mesh(fields);
  throw_if_failed(kerf_mesh_find_sides(&mesh, fields.output("output")));
}

// What `are_whole` raises ends the search, and reaches the caller.
inline nb::tuple weight_scales(std::vector<std::int64_t> counts, bool of_edges, const nb::callable& are_whole) {
  counts.resize(KERF_WEIGHT_BINS);
  std::vector<double> factors(KERF_WEIGHT_BINS);
  std::exception_ptr raised;
  auto ask = [&](double factor) {
    try {
      return nb::cast<bool>(are_whole(factor)) ? 1 : 0;
    } catch (...) {
      raised = std::current_exception();
      return 1;
    }
  };
  const auto forward = [](double factor, void* user) { return (*static_cast<decltype(ask)*>(user))(factor); };
  const double scale = kerf_weight_scales(counts.data(), of_edges ? 1 : 0, forward, &ask, factors.data());
  if (raised) std::rethrow_exception(raised);
  return nb::make_tuple(scale, factors);
}

}  // namespace kerf::python
