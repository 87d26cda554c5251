// Joins the file readers, the library and the progress bar.
#pragma once

#include <algorithm>
#include <kerf/kerf.hpp>
#include <span>
#include <string>

#include "common/files.hpp"
#include "common/program.hpp"
#include "common/progress_bar.hpp"

namespace kerf::cli {

// body(u, v) for each edge, once.
template <class Body>
void each_edge(const Graph& graph, Body&& body) {
  for (Vertex u = 0; u < graph.vertices; ++u) {
    for (Index e = graph.offsets[u]; e < graph.offsets[u + 1]; ++e) {
      if (u < graph.neighbours[e]) body(u, graph.neighbours[e]);
    }
  }
}

// One of a result's arrays with a value for each part.
template <class T>
std::span<const T> by_part(const kerf_result& result, const T* values) {
  return {values, static_cast<std::size_t>(result.parts)};
}

// Evaluations, and partitions with Options::detailed, have them.
inline bool has_details(const kerf_result& result) { return result.matrix_offsets != nullptr; }

// body(sender, receiver, volume, cut) for each entry of the communication matrix.
template <class Body>
void each_message(const kerf_result& result, Body&& body) {
  for (std::int64_t sender = 0; sender < result.parts; ++sender) {
    for (std::int64_t i = result.matrix_offsets[sender]; i < result.matrix_offsets[sender + 1]; ++i) {
      body(sender, result.matrix_parts[i], result.matrix_volumes[i], result.matrix_cuts[i]);
    }
  }
}

// Throws if the options name a GPU that cannot be opened, which is better known before a file is read.
void check_device(const ContextOptions& options);

// If memory runs out, the error says how much would do.
Partition partition_with_progress(const Context& context, const kerf_graph& graph, Options options, bool show);

}  // namespace kerf::cli
