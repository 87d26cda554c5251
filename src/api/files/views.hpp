// Between the readers' arrays and the API's.
#pragma once

#include <kerf/files.h>

#include <algorithm>
#include <kerf/halo.hpp>

#include "io/host_graph.hpp"

namespace kerf {

inline kerf_array array_of(const io::Integers& values) {
  return kerf_make_array(values.data(), values.size(), values.wide() ? KERF_INT64 : KERF_INT32, KERF_MEMORY_HOST);
}

inline GraphView graph_view(const io::HostGraph& graph) {
  GraphView csr = GraphView::csr(array_of(graph.offsets), view(graph.neighbours));
  csr.constraints = graph.constraints;
  csr.edge_weights = array_of(graph.edge_weights);
  csr.vertex_weights = array_of(graph.vertex_weights);
  csr.vertex_sizes = array_of(graph.vertex_sizes);
  return csr;
}

inline io::Integers integers_of(const kerf_array& array) {
  const auto copy = [&]<class T>(const T* data) {
    io::Array<T> values(array.length);
    std::copy_n(data, array.length, values.begin());
    return io::Integers(std::move(values));
  };
  return array.type == KERF_INT64 ? copy(static_cast<const std::int64_t*>(array.data))
                                  : copy(static_cast<const std::int32_t*>(array.data));
}

inline io::VertexIds vertex_ids(const kerf_graph_file& ids, Index vertices) {
  if (ids.id_names != nullptr) return {.names = {ids.id_names, ids.id_names + vertices}};
  if (ids.id_numbers.length == 0) return {.first = ids.first_id};
  return io::VertexIds::of_numbers(to_vector<std::int64_t>(ids.id_numbers));
}

inline io::RealWeights real_weights(const kerf_array& values, const kerf_array& scales) {
  const auto* const first = static_cast<const double*>(values.data);
  const auto* const first_scale = static_cast<const double*>(scales.data);
  return {.values = io::Array<double>(first, first + values.length),
          .scales = {first_scale, first_scale + scales.length}};
}

// A copy of a graph that the library made in host memory.
inline io::HostGraph host_graph(const kerf_graph& made) {
  io::HostGraph graph{.vertices = static_cast<Vertex>(made.vertices),
                      .constraints = made.constraints,
                      .offsets = integers_of(made.offsets),
                      .neighbours = io::Array<Vertex>(made.neighbours.length),
                      .edge_weights = integers_of(made.edge_weights),
                      .vertex_weights = integers_of(made.vertex_weights),
                      .vertex_sizes = integers_of(made.vertex_sizes)};
  std::copy_n(static_cast<const Vertex*>(made.neighbours.data), made.neighbours.length, graph.neighbours.begin());
  return graph;
}

}  // namespace kerf
