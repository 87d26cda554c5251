// The functions of files.h for meshes.
#include <kerf/mesh.hpp>

#include "api/arguments.hpp"
#include "api/files/loaded.hpp"
#include "api/files/views.hpp"
#include "api/mesh/argument.hpp"
#include "core/limits.hpp"
#include "io/cell_types.hpp"
#include "io/mesh_sides.hpp"
#include "io/strings.hpp"

namespace kerf {
namespace {

struct LoadedMesh : kerf_mesh_file {
  explicit LoadedMesh(io::HostMesh read)
      : kerf_mesh_file(),
        host(std::move(read)),
        lists(io::corner_lists(host)),
        whole(MeshView::mixed(host.nodes, array_of(host.offsets), view(host.element_nodes))),
        linear(lists ? MeshView::mixed(host.nodes, array_of(lists->offsets), view(lists->nodes)) : whole),
        types(host.types.begin(), host.types.end()) {
    linear.common_nodes = greater(host.dimension, 1);
    std::vector<std::int64_t>& tags = host.node_ids.numbers;
    for (Vertex node = static_cast<Vertex>(tags.size()); node < host.nodes; ++node)
      tags.push_back(host.node_ids.first + node);
    for (const std::uint8_t type : host.types) dimensions.push_back(io::cell_type(type).dimension);
    if (std::ranges::count(dimensions, host.dimension) == std::ssize(dimensions)) dimensions = {};
    for (MeshView* shape : {&whole, &linear}) {
      shape->element_dimensions = view(dimensions);
      shape->periodic_nodes = view(host.periodic_nodes);
      shape->node_ids = view(tags);
    }
    struct_size = sizeof(kerf_mesh_file);
    mesh = &whole;
    corners = &linear;
    constraints = host.constraints;
    element_weights = array_of(host.element_weights);
    dimension = host.dimension;
    element_types = view(types);
    element_tags = view(host.element_tags);
    if (host.dimension > 0) node_tags = view(tags);
    coordinates = view(host.coordinates.values);
  }

  io::HostMesh host;
  std::optional<io::CornerLists> lists;
  MeshView whole;
  MeshView linear;
  std::vector<std::int32_t> types;
  std::vector<std::int32_t> dimensions;
};

// Less `base`. Each must be from `least` to `most`.
template <class T>
io::Array<T> checked_copy(const char* name, const kerf_array& array, Sum base, Sum least, Sum most) {
  io::Array<T> copy;
  for (const Sum value : host_integers(name, array, INT64_MAX)) {
    if (value < least + base || value > most + base)
      check_range(element(name, copy.size()), value, least + base, most + base);
    copy.push_back(static_cast<T>(value - base));
  }
  return copy;
}

io::HostMesh host_mesh(const kerf_mesh& mesh, const kerf_array& weights) {
  check_range("elements", mesh.elements, 1, kMaxVertices);
  check_integers("element_weights", weights, kAnyLength);
  if (weights.length % mesh.elements != 0 || weights.length / mesh.elements > kMaxConstraints) {
    refuse_argument(io::join("element_weights must have equally many for each element, and at most ", kMaxConstraints));
  }
  const Index listed = mesh.element_nodes.length;
  io::Array<Index> offsets = checked_copy<Index>("offsets", mesh.offsets, mesh.first_index, 0, listed);
  for (Index e = 0; mesh.offsets.length == 0 && e <= mesh.elements; ++e)
    offsets.push_back(e * (listed / mesh.elements));
  if (offsets.front() != 0 || std::ranges::adjacent_find(offsets, std::greater_equal()) != offsets.end()) {
    refuse_argument("offsets must start at first_index and rise, so that every element has a node");
  }
  return {
      .elements = static_cast<Vertex>(mesh.elements),
      .nodes = static_cast<Vertex>(mesh.nodes),
      .constraints = static_cast<int>(greater<Index>(weights.length / mesh.elements, 1)),
      .offsets = io::Integers(std::move(offsets)),
      .element_nodes = checked_copy<Vertex>("element_nodes", mesh.element_nodes, mesh.first_index, 0, mesh.nodes - 1),
      .element_weights = io::Integers(checked_copy<Sum>("element_weights", weights, 0, 0, INT64_MAX))};
}

}  // namespace

kerf_mesh_file* publish_file(io::HostMesh mesh) { return new LoadedMesh(std::move(mesh)); }

}  // namespace kerf

kerf_status kerf_mesh_read(const char* path, const kerf_file_options* options, kerf_mesh_file** file) {
  using namespace kerf;
  if (file != nullptr) *file = nullptr;
  return run_file_call(path, options, [&](const FileCall& call) {
    check_not_null("file", file);
    const auto format = call.format() == "metis" ? io::MeshFormat::kMetis : io::mesh_format_named(call.format());
    if (!format && !call.format().empty()) call.refuse_format("gmsh, metis or metis4");
    *file = publish_file(io::read_mesh(call.path(), call.hooks("read"), format));
  });
}

kerf_status kerf_graph_or_mesh_read(const char* path, const kerf_file_options* options, kerf_graph_file** graph,
                                    kerf_mesh_file** mesh) {
  using namespace kerf;
  if (graph != nullptr) *graph = nullptr;
  if (mesh != nullptr) *mesh = nullptr;
  return run_file_call(path, options, [&](const FileCall& call) {
    check_not_null("graph", graph);
    check_not_null("mesh", mesh);
    const auto format = io::mesh_format_named(call.format());
    auto read = format ? io::read_mesh(call.path(), call.hooks("read"), format)
                       : io::read_graph_or_mesh(call.path(), call.read_options());
    if (auto* const found = std::get_if<io::HostGraph>(&read)) {
      *graph = publish_file(call, std::move(*found));
    } else {
      *mesh = publish_file(std::get<io::HostMesh>(std::move(read)));
    }
  });
}

void kerf_mesh_file_free(kerf_mesh_file* file) { delete static_cast<kerf::LoadedMesh*>(file); }

kerf_status kerf_mesh_find_sides(const kerf_mesh* mesh, kerf_output is_side) {
  using namespace kerf;
  return guarded([&] {
    const kerf_mesh checked = read_mesh_argument(mesh);
    check_integers("element_dimensions", checked.element_dimensions, checked.elements);
    check_host_output("is_side", is_side, checked.elements);
    const io::HostMesh host = host_mesh(checked, {});
    const std::vector<Sum> dimensions = host_integers("element_dimensions", checked.element_dimensions, INT64_MAX);
    const std::vector<bool> found = io::find_sides(host.elements, host.nodes, [&](Vertex e) {
      return io::ElementShape{
          .dimension = static_cast<int>(dimensions[e]),
          .corners = std::span(host.element_nodes).subspan(host.offsets[e], host.offsets[e + 1] - host.offsets[e])};
    });
    write_host_output(is_side, {found.begin(), found.end()});
  });
}

kerf_status kerf_mesh_write(const char* path, const kerf_mesh* mesh, kerf_array element_weights,
                            const kerf_file_options* options) {
  using namespace kerf;
  return run_file_call(path, options, [&](const FileCall& call) {
    if (!call.format().empty() && call.format() != "metis") call.refuse_format("metis");
    const io::HostMesh checked = host_mesh(read_mesh_argument(mesh), element_weights);
    io::OutputFile file(call.path());
    io::write_metis_mesh(file, checked);
    file.commit();
  });
}
