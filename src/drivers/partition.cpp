#include "drivers/partition.hpp"

#include <algorithm>
#include <numeric>

#include "coarsen/distributed/level.hpp"
#include "core/limits.hpp"
#include "drivers/remap.hpp"
#include "drivers/search.hpp"
#include "graph/distributed/shard.hpp"
#include "graph/subgraph.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

// Whether no level of a distributed graph would stay so, or the request is for what only a whole graph can give.
bool is_solved_whole(const Graph& graph, const Request& request) {
  constexpr Index kFewestVerticesPerPart = 16;  // The engine does not coarsen a graph with fewer.
  const bool shapes_parts = request.connected || request.few_neighbours || request.objective == Objective::kVolume;
  if (shapes_parts && graph.all_work() > kMaxGatheredWork) {
    throw Failure(Cause::kOutOfMemory,
                  "for connected parts, few neighbours or the volume objective each rank holds the whole graph, which "
                  "may have at most " +
                      std::to_string(kMaxGatheredWork) + " vertices and row entries");
  }
  return shapes_parts || graph.all_work() <= std::min(kSmallGraphWork, graph.others.shard->gathering.most_work) ||
         graph.all_vertices() <= kFewestVerticesPerPart * request.parts;
}

// Every rank partitions a copy.
Statistics partition_whole(Executor& exec, const Graph& graph, const VertexInputs& inputs, const Request& request,
                           Span<Part> labels) {
  const Level whole = gather_level(exec, graph, {.home = inputs.start, .fixed = inputs.fixed});
  Buffer<Weight> sizes;
  if (request.objective == Objective::kVolume)
    sizes = gather_weights(exec, graph.others.shard->ranks, inputs.sizes, graph.vertices);
  const Buffer<Part> all_labels(exec, whole.graph.view.vertices);
  const Statistics statistics =
      partition(exec, whole.graph.view, {whole.tags.view.fixed, whole.tags.view.home, sizes}, request, all_labels);
  gather(exec, labels.slice(0, graph.vertices), all_labels, whole.image.vertices);
  graph.others.shard->ghosts.pull(exec, labels);
  return statistics;
}

}  // namespace

Statistics partition(Executor& exec, const Graph& graph, const VertexInputs& inputs, const Request& request,
                     Span<Part> labels) {
  if (request.parts == 1) {
    clear(exec, labels);
    return {};
  }
  if (graph.is_distributed() && is_solved_whole(graph, request))
    return partition_whole(exec, graph, inputs, request, labels);
  // Filling parts comes before all else, so each vertex then gets one of its own, and it matters not which.
  if (request.parts > graph.all_vertices() && inputs.start.empty() &&
      has_interchangeable_parts(graph, inputs, request)) {
    std::vector<Part> own_parts(graph.vertices);
    std::iota(own_parts.begin(), own_parts.end(), 0);
    exec.upload(labels.data(), own_parts.data(), own_parts.size() * sizeof(Part));
    return {};
  }
  // The engine may run several times, each counting from 0, and loops of unknown length report 0.
  Request steady = request;
  if (inputs.start.empty()) steady.migration_cost = 0;
  double done = 0;
  if (request.progress) {
    steady.progress = [&](const char* phase, double fraction) {
      return request.progress(phase, done = std::max(done, fraction));
    };
  }
  Instance instance{graph, measure_traits(exec, graph), nullptr, inputs};
  VolumeProxy proxy{};
  if (request.objective == Objective::kVolume) {
    proxy = make_volume_proxy(exec, graph, inputs.sizes);
    instance.graph = proxy.graph.view;
    instance.traits.has_edge_weights = instance.traits.has_weightless_edges = false;
    instance.proxy = &proxy;
  }
  WorkBudget budget;
  return Search(exec, instance, steady, budget).run(labels);
}

}  // namespace kerf::KERF_FLAVOUR
