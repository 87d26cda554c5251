// The functions of files.h for graphs.
#include "api/arguments.hpp"
#include "api/files/loaded.hpp"
#include "api/files/views.hpp"
#include "core/float_environment.hpp"
#include "core/limits.hpp"
#include "io/strings.hpp"
#include "io/weight_scale.hpp"

namespace kerf {
namespace {

struct LoadedGraph : kerf_graph_file {
  explicit LoadedGraph(io::HostGraph read) : kerf_graph_file(), host(std::move(read)), csr(graph_view(host)) {
    for (const std::string& name : host.ids.names) names.push_back(name.c_str());
    struct_size = sizeof(kerf_graph_file);
    graph = &csr;
    id_numbers = view(host.ids.numbers);
    id_names = names.empty() ? nullptr : names.data();
    first_id = host.ids.first;
    edge_values = view(host.real_edge_weights.values);
    edge_scale = view(host.real_edge_weights.scales);
    vertex_values = view(host.real_vertex_weights.values);
    vertex_scales = view(host.real_vertex_weights.scales);
    reorders_nodes = host.reorders_node_list ? 1 : 0;
  }

  io::HostGraph host;
  GraphView csr;
  std::vector<const char*> names;
};

io::HostGraph cleaned_copy(kerf_context* context, const kerf_graph* graph, const kerf_graph_file* ids) {
  kerf_graph* built = nullptr;
  throw_if_failed(kerf_graph_build(context, graph, KERF_MEMORY_HOST, &built, nullptr));
  io::HostGraph cleaned = host_graph(*BuiltGraph(built, kerf_graph_free));
  check_range("vertices", cleaned.vertices, 1, kMaxVertices);  // No reader would take such a file.
  cleaned.ids = read_ids_argument(ids, cleaned.vertices);
  return cleaned;
}

}  // namespace

kerf_graph_file* publish_file(const FileCall& call, io::HostGraph graph) {
  const std::string weights = FileCall::text_or_empty(call.options().vertex_weights);
  const std::string columns = FileCall::text_or_empty(call.options().weight_columns);
  if (!weights.empty()) {
    io::load_vertex_weights(graph, weights, columns.empty() ? std::vector<std::string>() : io::split(columns, ','),
                            call.hooks("read"));
  } else if (!columns.empty()) {
    refuse_argument("weight_columns needs vertex_weights");
  }
  if (call.options().balance_degree != 0) io::add_degree_weight(graph, call.path());
  return new LoadedGraph(std::move(graph));
}

io::VertexIds read_ids_argument(const kerf_graph_file* given, Index vertices) {
  void (*const init)(kerf_graph_file*) = [](kerf_graph_file* file) { *file = {.first_id = 1}; };
  const kerf_graph_file ids = read_sized_or_default("ids", given, init);
  if (ids.graph != nullptr && ids.graph->vertices != vertices) {
    refuse_argument(io::join("ids has ", ids.graph->vertices, " vertices, not ", vertices));
  }
  check_optional_integers("id_numbers", ids.id_numbers, vertices);
  if (ids.first_id > INT64_MAX - greater<Index>(vertices - 1, 0))
    refuse_argument("first_id takes the last id past 64 bits");
  for (Index v = 0; ids.id_names != nullptr && v < vertices; ++v) check_not_null("one of id_names", ids.id_names[v]);
  io::VertexIds copy = vertex_ids(ids, vertices);
  if (std::ranges::adjacent_find(copy.numbers, std::greater_equal()) != copy.numbers.end())
    refuse_argument("id_numbers must ascend");
  return copy;
}

}  // namespace kerf

kerf_status kerf_graph_read(const char* path, const kerf_file_options* options, kerf_graph_file** file) {
  using namespace kerf;
  if (file != nullptr) *file = nullptr;
  return run_file_call(path, options, [&](const FileCall& call) {
    check_not_null("file", file);
    *file = publish_file(call, io::read_graph(call.path(), call.read_options()));
  });
}

void kerf_graph_file_free(kerf_graph_file* file) { delete static_cast<kerf::LoadedGraph*>(file); }

kerf_status kerf_graph_weigh(kerf_context* context, const char* name, const kerf_graph* graph,
                             const kerf_graph_file* ids, const kerf_file_options* options, kerf_graph_file** file) {
  using namespace kerf;
  if (file != nullptr) *file = nullptr;
  return run_file_call(name, options, [&](const FileCall& call) {
    check_not_null("file", file);
    *file = publish_file(call, cleaned_copy(context, graph, ids));
  });
}

kerf_status kerf_graph_write(kerf_context* context, const char* path, const kerf_graph* graph,
                             const kerf_graph_file* ids, const kerf_file_options* options) {
  using namespace kerf;
  return run_file_call(path, options, [&](const FileCall& call) {
    const io::WriteOptions writing{call.graph_format(), call.hooks("write")};
    io::write_graph(cleaned_copy(context, graph, ids), call.path(), writing);
  });
}

double kerf_weight_scales(const int64_t* counts, int32_t of_edges, int (*are_whole)(double factor, void* user),
                          void* user, double* factors) {
  if (counts == nullptr || are_whole == nullptr || factors == nullptr) return 1;
  const kerf::DefaultFloatEnvironment arithmetic;
  const kerf::io::WeightScale scale =
      kerf::io::choose_scale(std::span<const int64_t, KERF_WEIGHT_BINS>(counts, KERF_WEIGHT_BINS), of_edges != 0,
                             [=](double factor) { return are_whole(factor, user) != 0; });
  std::ranges::copy(scale.factors, factors);
  return scale.typical;
}
