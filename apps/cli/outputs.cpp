#include "cli/outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "api/files/views.hpp"
#include "cli/mesh_export.hpp"
#include "cli/subdomain_files.hpp"
#include "common/library.hpp"
#include "common/summary.hpp"
#include "report/vtk.hpp"

namespace kerf::cli {
namespace {

void write_matrix(const std::string& path, const Amounts& amounts, io::OutputFile& file) {
  const kerf_result& result = amounts.result;
  const bool matrix_market = io::format_of_path(path) == io::Format::kMatrixMarket;
  file.write(matrix_market ? fmt::format("%%MatrixMarket matrix coordinate integer general\n"
                                         "% The volume that part (row - 1) sends to part (column - 1).\n{0} {0} {1}\n",
                                         result.parts, result.matrix_offsets[result.parts])
                           : "from,to,volume,cut\n");
  auto cut = amounts.matrix_cuts.begin();
  each_message(result, [&](std::int64_t from, std::int64_t to, std::int64_t volume, std::int64_t /*rounded cut*/) {
    if (matrix_market) return file.write(fmt::format("{} {} {}\n", from + 1, to + 1, volume));
    file.write(fmt::format("{},{},{},", from, to, volume));
    is_whole(*cut) ? file.write(static_cast<Sum>(*cut), '\n') : file.write_real(static_cast<double>(*cut), '\n');
    ++cut;
  });
}

Facts::value_type written_files(const Settings& settings) {
  std::string names;
  for (const auto& [role, path] : settings.out.given()) {
    names += (names.empty() ? "" : ", ") + (path == "-" ? "standard output" : path);
  }
  if (!settings.out.subdomains.empty()) {
    names += fmt::format(", {} to {}", settings.out.subdomain(0),
                         settings.out.subdomain(static_cast<Part>(settings.options.parts - 1)));
  }
  return {"Written to", names};
}

Facts traffic_facts(const Settings& settings, const kerf_result& result) {
  if (settings.ranks == 0) return {};
  const kerf_phase& total = *result.total;
  return {{"Ranks", fmt::format("{} ({} collective steps, {} of {})", grouped(settings.ranks),
                                grouped(total.collectives), counted(total.messages, "message", "messages"),
                                byte_size(static_cast<double>(total.bytes_sent)))}};
}

// By count, against the shares that the parts have of the first constraint.
double derived_imbalance(std::span<const Part> labels, const kerf_result& result) {
  std::vector<Index> counts(result.parts);
  Index total = 0;
  for (const Part part : labels) {
    if (part < 0) continue;
    ++counts[part];
    ++total;
  }
  const auto target = [&](Index part) { return result.part_targets[part * result.graph->constraints]; };
  double targets = 0;
  for (Index part = 0; part < result.parts; ++part) targets += target(part);
  double largest = 1;
  for (Index part = 0; part < result.parts; ++part) {
    const double share = targets > 0 ? target(part) / targets : 1 / static_cast<double>(result.parts);
    if (share > 0)
      largest = std::max(largest, static_cast<double>(counts[part]) / (share * static_cast<double>(total)));
  }
  return largest - 1;
}

}  // namespace

void write_labels(io::OutputFile& file, std::span<const Part> labels, io::PartitionFormat format, const Graph& graph,
                  io::Labels kind) {
  const bool has_ids = format == io::PartitionFormat::kCsv;
  io::write_partition(file, labels, format, has_ids ? vertex_ids(graph.ids, graph.vertices) : io::VertexIds(), kind);
}

void write_exports(const Settings& settings, const report::Subject& subject, OutputSet& files) {
  const OutputPaths& out = settings.out;
  if (!out.report.empty()) files.open(out.report).write(valid_utf8(report::partition_page(subject)));
  if (!out.vtk.empty()) report::write_vtk(subject, files.open(out.vtk));
  if (!out.matrix.empty()) write_matrix(out.matrix, subject.amounts, files.open(out.matrix));
}

std::optional<MeshStatistics> write_parts(const Settings& settings, const Context& context, const Input& input,
                                          const Partition& partition, OutputSet& files) {
  const OutputPaths& out = settings.out;
  const kerf_result& result = *partition.result;
  const auto parts = static_cast<Part>(result.parts);
  if (!input.mesh) {
    if (!out.subdomains.empty()) write_graph_subdomains(settings, context, input.graph, partition.labels, parts, files);
    return std::nullopt;
  }
  const Mesh& mesh = *input.mesh;
  const bool dual = settings.mesh.graph.dual();
  const MeshLabels labels = label_mesh(context, mesh, settings.mesh.graph.kind, partition);
  if (!out.partition.empty()) io::write_partition(files.open(out.partition), labels.elements);
  if (!out.nodes.empty()) io::write_partition(files.open(out.nodes), labels.nodes);
  if (!out.vtu.empty()) write_vtu(files.open(out.vtu), mesh, labels.elements, labels.nodes);
  if (!out.openfoam.empty()) write_openfoam_decomposition(files.open(out.openfoam), mesh, labels.elements);
  if (!out.subdomains.empty()) {
    // A process that owns nodes needs every cell round them.
    const Graph by_nodes = dual ? Graph() : graph_of_mesh(context, mesh, {.common_nodes = 1});
    write_mesh_subdomains(settings, context, mesh, dual ? input.graph : by_nodes, labels, parts, files);
  }
  return MeshStatistics{mesh.elements, mesh.nodes,
                        MeshImbalances{dual ? result.imbalance : derived_imbalance(labels.elements, result),
                                       dual ? derived_imbalance(labels.nodes, result) : result.imbalance}};
}

Facts mesh_facts(const std::optional<MeshStatistics>& mesh) {
  if (!mesh) return {};
  Facts facts{{"Mesh", counted(mesh->elements, "element", "elements") + ", " + counted(mesh->nodes, "node", "nodes")}};
  if (mesh->imbalances) {
    facts.emplace_back("Element imbalance", percent(mesh->imbalances->elements));
    facts.emplace_back("Node imbalance", percent(mesh->imbalances->nodes));
  }
  return facts;
}

void write_graph(const Settings& settings, const Graph& graph, OutputSet& files) {
  if (settings.out.graph.empty()) return;
  ProgressBar bar(!settings.quiet);
  io::HostGraph copy = host_graph(graph.csr);
  copy.ids = vertex_ids(graph.ids, graph.vertices);
  copy.real_edge_weights = real_weights(graph.ids.edge_values, graph.ids.edge_scale);
  copy.real_vertex_weights = real_weights(graph.ids.vertex_values, graph.ids.vertex_scales);
  const io::Hooks hooks{[](const io::Message& message) { warn(message.spelled(flag_for)); },
                        [&bar](double fraction) {
                          bar.update("write", fraction);
                          return true;
                        },
                        settings.device.threads};
  io::write_graph(copy, settings.out.graph, {settings.graph_format, hooks}, files.open(settings.out.graph));
}

void print_summary(const Settings& settings, std::string_view text) {
  if (settings.quiet) return;
  if (std::ranges::any_of(settings.out.given(), io::is_standard_output, &NamedPath::path)) {
    std::fwrite(text.data(), 1, text.size(), stderr);
  } else {
    print(text);
  }
}

Exit verdict(const kerf_result& result) {
  if (*result.warning != '\0') warn(result.warning);
  if (result.feasible != 0) return Exit::kDone;
  tell(fmt::format("constraint missed: {}", result.message));
  return Exit::kConstraintMissed;
}

Exit conclude_with_graph(const Settings& settings, const Graph& graph, OutputSet& files) {
  write_graph(settings, graph, files);
  files.commit([&] {
    print_summary(settings,
                  aligned(Facts{{"Graph", graph_size(graph.vertices, graph.edges())}, written_files(settings)}));
  });
  return Exit::kDone;
}

Exit conclude_run(const Settings& settings, const Amounts& amounts, double read_seconds,
                  const std::optional<MeshStatistics>& mesh, OutputSet& files) {
  const kerf_result& result = amounts.result;
  files.commit([&] {
    if (settings.json) return print(partition_json(settings, amounts, read_seconds, mesh));
    print_summary(settings, aligned(joined(mesh_facts(mesh), quality_facts(amounts), run_facts(result),
                                           traffic_facts(settings, result), Facts{written_files(settings)})));
  });
  return verdict(result);
}

}  // namespace kerf::cli
