#include "api/estimate.hpp"

#include <algorithm>

#include "api/arguments.hpp"
#include "core/limits.hpp"
#include "drivers/search_memory.hpp"
#include "drivers/small_graphs.hpp"
#include "partition/measures.hpp"

namespace kerf {
namespace {

Index input_bytes(const kerf_graph& graph, const kerf_options& options) {
  Index input = 0;
  for (const kerf_array& array : {graph.offsets, graph.sources, graph.neighbours, graph.edge_weights,
                                  graph.vertex_weights, graph.vertex_sizes, options.fixed, options.start}) {
    input += static_cast<Index>(bytes_in(array));
  }
  return input;
}

}  // namespace

std::size_t estimate_peak_bytes(const kerf_graph& graph, const kerf_options& options, const Request& request,
                                bool force_wide) {
  constexpr Index kSmallBuffers = Index{1} << 20U;
  const Index vertices = graph.vertices;
  const Index listed = graph.neighbours.length;
  const Index entries = graph.symmetrize != 0 ? 2 * listed : listed;
  const bool weighted = graph.edge_weights.length + graph.vertex_weights.length + graph.vertex_sizes.length > 0;
  const bool wide = force_wide || weighted || std::max(entries, vertices) > kNarrowLimit;
  const Index word = wide ? 8 : 4;
  const Index id = sizeof(Vertex);

  // Repeated edges give weights to a graph that had none.
  const Index cleaned = word * (vertices + graph.vertex_weights.length + graph.vertex_sizes.length) +
                        (id + word) * entries + id * (vertices + options.fixed.length + options.start.length);

  const Index cleaning = 3 * word * (listed + listed / 4) + 2 * word * vertices;
  const ProblemSize size{
      static_cast<Vertex>(vertices), entries, graph.constraints, request.parts, wide, request.preset};
  const auto engine = static_cast<Index>(estimate_working_bytes(size) + estimate_search_bytes(size, request));
  const bool needs_links = options.detailed != 0 || !request.hierarchy.empty();
  const Index links = needs_links ? std::min(entries, Index{request.parts} * request.parts) : 0;
  const Index measuring = Index{sizeof(Link)} * (links + links / 4) +
                          Index{sizeof(Sum)} * (vertices + (2 + graph.constraints) * request.parts);
  return input_bytes(graph, options) + cleaned + std::max({cleaning, engine, measuring}) + kSmallBuffers;
}

// The rates are fitted to the peaks on meshes, road networks and skewed graphs.
std::size_t estimate_typical_bytes(const kerf_graph& graph, const kerf_options& options, const Request& request,
                                   bool force_wide) {
  const Index entries = graph.symmetrize != 0 ? 2 * graph.neighbours.length : graph.neighbours.length;
  const Index per_vertex = 46 + 8 * graph.constraints + (request.connected ? 30 : 0);
  const bool has_least_effort =
      graph.edge_weights.length == 0 &&
      is_plain_and_small(static_cast<Vertex>(graph.vertices), graph.vertices + entries, graph.constraints, request);
  const Index repeats_of_small_graphs =
      std::min<Index>((has_least_effort ? 20 : 80) * (graph.vertices + entries), 450'000);
  const Index narrow = per_vertex * graph.vertices + 12 * entries + repeats_of_small_graphs;
  const bool wide = force_wide || std::max(entries, graph.vertices) > kNarrowLimit;
  return input_bytes(graph, options) + (wide ? narrow * 3 / 2 : narrow) + Index{650} * request.parts;
}

}  // namespace kerf
