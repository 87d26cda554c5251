// Reads and writes graphs in every format. docs/formats.md gives the rules.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/errors.hpp"
#include "io/host_graph.hpp"
#include "io/output_file.hpp"

namespace kerf::io {

// kCsv is an edge list that is written with commas and a header row. It reads like kEdgeList.
enum class Format { kMetis, kMatrixMarket, kEdgeList, kCsv, kBinary, kChaco, kScotch, kDimacs };

inline constexpr const char* kFormatChoices = "metis, chaco, scotch, dimacs, mtx, edges, csv or binary";

// One of those.
std::optional<Format> format_named(std::string_view name);
std::string_view name_of(Format format);
// By the extension, less any ".gz".
std::optional<Format> format_of_path(std::string_view path);

struct Hooks {
  // Gets "file:line: text". Each kind of warning comes once, with its first line and a count.
  std::function<void(const Message& message)> warn;
  // Gets the fraction done, on the calling thread. Returning false cancels.
  std::function<bool(double fraction)> progress;
  int threads = 0;  // 0 means as many as OpenMP offers.
};

// kerf_file_options documents these.
struct ReadOptions {
  std::optional<Format> format;  // Else by the file's banner, else its extension, else METIS.
  bool symmetrize = false;
  bool weights = false;
  double weight_scale = 0;
  std::optional<bool> header;
  std::vector<std::string> columns;
  bool text_ids = false;
  std::string nodes;
  Vertex vertices = 0;
  Hooks hooks;
};

struct WriteOptions {
  std::optional<Format> format;  // Else by the extension. Standard output defaults to METIS.
  Hooks hooks;                   // Warns of whatever the format cannot hold.
};

// The path "-" is standard input. Gzip is known by its content.
HostGraph read_graph(const std::string& path, const ReadOptions& options = {});
// The same for a file's bytes.
HostGraph parse_graph(std::string_view bytes, const std::string& name, const ReadOptions& options = {});

// Through an OutputFile. Rows may be in any order.
void write_graph(const HostGraph& graph, const std::string& path, const WriteOptions& options = {});
// The same into the file that is open at `path`. The caller commits.
void write_graph(const HostGraph& graph, const std::string& path, const WriteOptions& options, OutputFile& file);

}  // namespace kerf::io
