// The functions of files.h for files with a row for each vertex or part.
#include "api/arguments.hpp"
#include "api/files/loaded.hpp"
#include "core/limits.hpp"

namespace kerf {
namespace {

template <class T>
kerf_status read_by_part(std::vector<T> (*read)(const std::string&, Part, int), const char* path, Index parts,
                         int constraints, T* values) {
  return run_file_call(path, nullptr, [&](const FileCall& call) {
    check_range("constraints", constraints, 1, kMaxConstraints);
    check_range("parts", parts, 1, kMaxParts / constraints);
    check_not_null("the array to fill", values);
    std::ranges::copy(read(call.path(), static_cast<Part>(parts), constraints), values);
  });
}

}  // namespace
}  // namespace kerf

kerf_status kerf_labels_read(const char* path, const kerf_graph_file* ids, int32_t rules, int64_t bound,
                             const kerf_file_options* options, kerf_output labels) {
  using namespace kerf;
  return run_file_call(path, options, [&](const FileCall& call) {
    check_host_output("labels", labels, kAnyLength);
    check_range("the length of labels", labels.length, 1, kMaxVertices);
    check_range("rules", rules, 0, 2 * KERF_LABELS_ARE_POSITIONS - 1);
    check_range("bound", bound, 0, kMaxVertices);
    const io::PartitionRules chosen{
        .parts = static_cast<Part>(bound),
        .allow_free = (rules & KERF_LABELS_MAY_BE_FREE) != 0,
        .allow_gaps = (rules & KERF_LABELS_MAY_LACK_IDS) != 0,
        .labels = (rules & KERF_LABELS_ARE_POSITIONS) != 0 ? io::Labels::kPositions : io::Labels::kParts};
    write_host_output(labels, io::read_partition(call.path(), static_cast<Vertex>(labels.length),
                                                 read_ids_argument(ids, labels.length), chosen));
  });
}

kerf_status kerf_partition_read(const char* path, const kerf_graph_file* ids, int32_t allow_free, kerf_output labels) {
  return kerf_labels_read(path, ids, allow_free != 0 ? KERF_LABELS_MAY_BE_FREE | KERF_LABELS_MAY_LACK_IDS : 0, 0,
                          nullptr, labels);
}

kerf_status kerf_coordinates_read(const char* path, const kerf_graph_file* ids, int64_t vertices,
                                  const kerf_file_options* options, double* xyz, int32_t* dimensions) {
  using namespace kerf;
  return run_file_call(path, options, [&](const FileCall& call) {
    check_range("vertices", vertices, 1, kMaxVertices);
    check_not_null("xyz", xyz);
    check_not_null("dimensions", dimensions);
    const io::Coordinates read =
        io::read_coordinates(call.path(), static_cast<Vertex>(vertices), read_ids_argument(ids, vertices));
    std::ranges::copy(read.values, xyz);
    *dimensions = read.dimensions;
  });
}

kerf_status kerf_targets_read(const char* path, int64_t parts, int32_t constraints, double* targets) {
  return kerf::read_by_part(kerf::io::read_targets, path, parts, constraints, targets);
}

kerf_status kerf_ceilings_read(const char* path, int64_t parts, int32_t constraints, int64_t* ceilings) {
  return kerf::read_by_part(kerf::io::read_ceilings, path, parts, constraints, ceilings);
}

kerf_status kerf_partition_write(const char* path, kerf_array labels, const kerf_graph_file* ids,
                                 const kerf_file_options* options) {
  using namespace kerf;
  return run_file_call(path, options, [&](const FileCall& call) {
    io::PartitionFormat format = io::partition_format_of_path(call.path());
    if (const std::string name = call.format(); !name.empty()) {
      if (name != "csv" && name != "lines") call.refuse_format("lines or csv");
      format = name == "csv" ? io::PartitionFormat::kCsv : io::PartitionFormat::kLines;
    }
    check_integers("labels", labels, kAnyLength);
    check_range("the length of labels", labels.length, 0, kMaxVertices);
    std::vector<Part> parts;
    for (const Sum part : host_integers("labels", labels, kMaxVertices)) {
      if (part < kNone || part >= kMaxParts) check_range(element("labels", parts.size()), part, kNone, kMaxParts - 1);
      parts.push_back(static_cast<Part>(part));
    }
    const io::VertexIds names = read_ids_argument(ids, labels.length);
    io::OutputFile file(call.path());
    io::write_partition(file, parts, format, names);
    file.commit();
  });
}
