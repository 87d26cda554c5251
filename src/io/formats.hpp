// One reader and one writer for each format of graph.
#pragma once

#include "io/output_file.hpp"
#include "io/text.hpp"

namespace kerf::io {

HostGraph parse_metis(const Text& text, const ReadOptions& options, Workers& workers);
HostGraph parse_chaco(const Text& text, const ReadOptions& options, Workers& workers);
HostGraph parse_matrix_market(const Text& text, const ReadOptions& options, Workers& workers);
HostGraph parse_scotch(const Text& text, const ReadOptions& options, Workers& workers);
HostGraph parse_dimacs(const Text& text, const ReadOptions& options, Workers& workers);
// `node_list` may be null.
HostGraph parse_edge_list(const Text& text, const ReadOptions& options, const Text* node_list, Workers& workers);
HostGraph parse_binary(const InputFile& file, Workers& workers);

bool has_matrix_market_banner(const Text& text);
bool has_konect_banner(const Text& text);
bool has_scotch_banner(const Text& text);
bool has_dimacs_banner(const Text& text);

struct Announced {
  Index count;
  const char* noun;
};

// For a header that gives the number of vertices, and of the lines that each join two of them.
void check_announced_size(const Text& text, const char* header, Announced vertices, Announced lines);

void write_metis(const HostGraph& graph, bool for_chaco, OutputFile& file, Workers& workers);
void write_matrix_market(const HostGraph& graph, OutputFile& file, Workers& workers);
void write_edge_list(const HostGraph& graph, bool csv, OutputFile& file, Workers& workers);
void write_scotch(const HostGraph& graph, OutputFile& file, Workers& workers);
void write_dimacs(const HostGraph& graph, OutputFile& file, Workers& workers);
void write_binary(const HostGraph& graph, OutputFile& file, Workers& workers);

// body(v) for each vertex in order, with progress.
template <class Body>
void each_vertex_written(const HostGraph& graph, Workers& workers, const Body& body) {
  constexpr Vertex kVerticesPerReport = 1 << 14;
  for (Vertex v = 0; v < graph.vertices; ++v) {
    if (v % kVerticesPerReport == 0) workers.report(static_cast<double>(v) / graph.vertices);
    body(v);
  }
}

// As the input had it, and with a line end.
inline void write_edge_value(const HostGraph& graph, Index entry, OutputFile& file) {
  if (graph.real_edge_weights.values.empty()) return file.write(graph.edge_weights[entry], '\n');
  file.write_real(graph.real_edge_weights.values[entry], '\n');
}

}  // namespace kerf::io
