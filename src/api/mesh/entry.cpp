// The functions of mesh.h.
#include <kerf/mesh.h>

#include <cmath>

#include "api/arguments.hpp"
#include "api/mesh/argument.hpp"
#include "api/mesh/jobs.hpp"
#include "core/limits.hpp"

namespace kerf {

namespace {

void check_host_values(const char* name, const kerf_array& array, Sum least, Sum most) {
  const std::vector<Sum> values = host_integers(name, array, INT64_MAX);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] < least || values[i] > most) check_range(element(name, i), values[i], least, most);
  }
}

}  // namespace

kerf_mesh read_mesh_argument(const kerf_mesh* given) {
  const kerf_mesh mesh = read_sized("mesh", given, kerf_mesh_init);
  check_range("elements", mesh.elements, 0, kMaxVertices);
  check_range("nodes", mesh.nodes, 0, kMaxVertices);
  check_range("first_index", mesh.first_index, 0, 1);
  check_range("kind", mesh.kind, KERF_MESH_DUAL, KERF_MESH_NODAL);
  check_range("common_nodes", mesh.common_nodes, 1, INT64_MAX);
  check_optional_integers("offsets", mesh.offsets, mesh.elements + 1);
  check_integers("element_nodes", mesh.element_nodes, kAnyLength);
  const Index listed = mesh.element_nodes.length;
  if (mesh.offsets.length == 0 && listed > 0 && (mesh.elements == 0 || listed % mesh.elements != 0)) {
    refuse_argument("offsets is absent, but the " + std::to_string(listed) + " element_nodes do not divide among " +
                    std::to_string(mesh.elements) + " elements");
  }
  check_optional_integers("element_dimensions", mesh.element_dimensions, mesh.elements);
  check_optional_integers("node_ids", mesh.node_ids, mesh.nodes);
  check_host_values("element_dimensions", mesh.element_dimensions, 1, 3);
  check_host_values("periodic_nodes", mesh.periodic_nodes, mesh.first_index, mesh.nodes - 1 + mesh.first_index);
  if (mesh.periodic_nodes.length % 2 != 0) refuse_argument("periodic_nodes must hold pairs");
  return mesh;
}

namespace {

void check_mesh_targets(const kerf_array& targets) {
  check_range("the length of targets", targets.length, 0, kMaxParts);
  const std::vector<double> shares = host_numbers("targets", targets);
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (shares[i] < 0 || !std::isfinite(shares[i]))
      refuse_argument(element("targets", i) + " must be finite and 0 or more");
  }
}

}  // namespace
}  // namespace kerf

void kerf_mesh_init_sized(kerf_mesh* mesh, size_t size) { kerf::write_sized(mesh, size, {.common_nodes = 1}); }

kerf_status kerf_mesh_graph(kerf_context* context, const kerf_mesh* mesh, int32_t memory, kerf_graph** graph) {
  return kerf::guarded([&] {
    kerf::check_not_null("graph", graph);
    *graph = nullptr;
    const kerf_mesh checked = kerf::read_mesh_argument(mesh);
    kerf::check_memory("memory", memory);
    std::unique_ptr<kerf::MadeGraph> made;
    kerf::run_on_device(
        context, [&](kerf::Call& call) { made = KERF_ON_BACKEND(call, make_mesh_graph(call, checked, memory)); });
    *graph = made.release();
  });
}

kerf_status kerf_mesh_induce_labels(kerf_context* context, const kerf_mesh* mesh, kerf_array labels,
                                    kerf_output induced) {
  return kerf::guarded([&] {
    const kerf_mesh checked = kerf::read_mesh_argument(mesh);
    kerf::check_mesh_targets(checked.targets);
    const bool dual = checked.kind == KERF_MESH_DUAL;
    kerf::check_integers("labels", labels, dual ? checked.elements : checked.nodes);
    kerf::check_integers("induced", induced, dual ? checked.nodes : checked.elements);
    kerf::run_on_device(
        context, [&](kerf::Call& call) { KERF_ON_BACKEND(call, induce_mesh_labels(call, checked, labels, induced)); });
  });
}
