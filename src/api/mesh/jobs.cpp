#include "api/mesh/jobs.hpp"

#include <algorithm>

#include "api/arguments.hpp"
#include "api/transfer.hpp"
#include "core/limits.hpp"
#include "graph/dual_walk.hpp"
#include "graph/mesh.hpp"
#include "graph/semi_matching.hpp"

namespace kerf::KERF_BACKEND {
namespace {

Mesh read_mesh(Call& call, const kerf_mesh& mesh) {
  return load_mesh(executor_of(call), {static_cast<Vertex>(mesh.elements), static_cast<Vertex>(mesh.nodes),
                                       read_array(call, "offsets", mesh.offsets, mesh.first_index),
                                       read_array(call, "element_nodes", mesh.element_nodes, mesh.first_index)});
}

// From 0. The entry point has checked them.
std::vector<Sum> periodic_pairs(const kerf_mesh& mesh) {
  std::vector<Sum> pairs = host_integers("periodic_nodes", mesh.periodic_nodes, INT64_MAX);
  for (Sum& node : pairs) node -= mesh.first_index;
  return pairs;
}

MeshGraph make_dual_graph(Call& call, const kerf_mesh& mesh) {
  Executor& exec = executor_of(call);
  const Mesh loaded = read_mesh(call, mesh);
  const std::vector<Sum> dimensions = host_integers("element_dimensions", mesh.element_dimensions, INT64_MAX);
  const bool is_mixed = std::ranges::adjacent_find(dimensions, std::not_equal_to()) != dimensions.end();
  if (!is_mixed && mesh.periodic_nodes.length == 0 && !has_hubs(exec, loaded))
    return dual_graph(exec, loaded, mesh.common_nodes);

  const std::vector<Index> offsets = download(exec, loaded.by_element.offsets);
  const Sum highest = is_mixed ? std::ranges::max(dimensions) : 0;
  std::vector<Vertex> needs(mesh.elements);
  for (Index e = 0; e < mesh.elements; ++e) {
    const Sum asked =
        is_mixed && dimensions[e] < highest ? lesser<Sum>(mesh.common_nodes, dimensions[e]) : mesh.common_nodes;
    needs[e] = static_cast<Vertex>(std::clamp<Index>(offsets[e + 1] - offsets[e] - 1, 1, asked));
  }
  const auto node_id = [&](Vertex node) {
    return mesh.node_ids.length == 0 ? node + mesh.first_index
                                     : host_integers("node_ids", mesh.node_ids, INT64_MAX)[node];
  };
  const HostDual dual = walk_dual({.offsets = offsets,
                                   .members = download(exec, loaded.by_element.members),
                                   .nodes = loaded.by_node.lists,
                                   .needs = std::move(needs),
                                   .dimensions = dimensions,
                                   .periodic = periodic_pairs(mesh),
                                   .node_id = node_id},
                                  loaded.by_element.lists);
  return {.offsets = upload(exec, dual.offsets), .neighbours = upload(exec, dual.neighbours)};
}

// A periodic pair joins its nodes as an element of two would.
MeshGraph make_nodal_graph(Call& call, const kerf_mesh& mesh) {
  Executor& exec = executor_of(call);
  const Mesh loaded = read_mesh(call, mesh);
  if (mesh.periodic_nodes.length == 0) return nodal_graph(exec, loaded);
  std::vector<Index> offsets = download(exec, loaded.by_element.offsets);
  std::vector<Vertex> members = download(exec, loaded.by_element.members);
  for (const Sum node : periodic_pairs(mesh)) members.push_back(static_cast<Vertex>(node));
  while (offsets.back() < std::ssize(members)) offsets.push_back(offsets.back() + 2);
  const kerf_mesh widened{
      .elements = std::ssize(offsets) - 1,
      .nodes = mesh.nodes,
      .offsets = kerf_make_array(offsets.data(), std::ssize(offsets), KERF_INT64, KERF_MEMORY_HOST),
      .element_nodes = kerf_make_array(members.data(), std::ssize(members), KERF_INT32, KERF_MEMORY_HOST)};
  return nodal_graph(exec, read_mesh(call, widened));
}

}  // namespace

std::unique_ptr<MadeGraph> make_mesh_graph(Call& call, const kerf_mesh& mesh, int memory) {
  Executor& exec = executor_of(call);
  const ProfileRange range(exec, "mesh graph");
  const MeshGraph graph = mesh.kind == KERF_MESH_DUAL ? make_dual_graph(call, mesh) : make_nodal_graph(call, mesh);
  auto made = std::make_unique<MadeGraph>();
  const auto keep = [&](auto values) {
    constexpr std::size_t kBytes = sizeof(*values.data());
    const void* data = made->storage.emplace_back(call.keep(values.data(), values.size() * kBytes, memory)).get();
    return kerf_array{data, values.size(), kBytes == 4 ? KERF_INT32 : KERF_INT64, memory};
  };
  kerf_graph_init(made.get());
  made->vertices = graph.offsets.size() - 1;
  made->neighbours = keep(graph.neighbours.span());
  if (graph.neighbours.size() > kNarrowLimit || call.force_wide()) {
    made->offsets = keep(graph.offsets.span());
  } else {
    made->offsets = keep(convert<std::int32_t>(exec, {.view = {.bits64 = graph.offsets.span()}}).view);
  }
  return made;
}

void induce_mesh_labels(Call& call, const kerf_mesh& mesh, const kerf_array& labels, const kerf_output& induced) {
  Executor& exec = executor_of(call);
  const Mesh loaded = read_mesh(call, mesh);
  const std::vector<double> shares = host_numbers("targets", mesh.targets);
  const Labels given =
      read_labels(call, "labels", labels, 0, shares.empty() ? kMaxParts : static_cast<Part>(shares.size()));
  const Incidence& incidence = mesh.kind == KERF_MESH_DUAL ? loaded.by_node : loaded.by_element;
  std::vector<Part> assigned =
      download(exec, commonest_labels(exec, incidence, given.parts.view, given.largest + 1).span());
  balance_choices({download(exec, incidence.offsets), download(exec, incidence.members),
                   download(exec, given.parts.view), given.largest + 1},
                  shares, assigned);
  const Buffer<Part> parts = upload(exec, assigned);
  write_array(call, "induced", induced, {.bits32 = parts.span()});
}

}  // namespace kerf::KERF_BACKEND
