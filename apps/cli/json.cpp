// The only file that includes nlohmann-json, which is slow to compile.
#include "cli/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/library.hpp"
#include "common/memory_traffic.hpp"

namespace kerf::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string dumped(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"; }

template <class T>
Json list(const T* values, std::int64_t count) {
  return std::vector<T>(values, values + count);
}

// [part][constraint]
template <class T>
Json weight_lists(const kerf_result& result, const T* values) {
  const std::int64_t constraints = result.graph->constraints;
  Json lists = Json::array();
  for (std::int64_t part = 0; part < result.parts; ++part)
    lists.push_back(list(values + part * constraints, constraints));
  return lists;
}

Json violations(const kerf_result& result) {
  Json all = Json::array();
  for (const kerf_violation& missed : std::span(result.violations, result.violation_count)) {
    all.push_back({{"rule", kerf_rule_name(missed.rule)},
                   {"part", missed.part},
                   {"constraint", missed.constraint < 0 ? Json() : Json(missed.constraint)},
                   {"actual", missed.actual},
                   {"bound", missed.bound},
                   {"by", std::abs(missed.actual - missed.bound)}});
  }
  return all;
}

Json hierarchy(const kerf_result& result) {
  Json levels = Json::array();
  for (std::int64_t level = 0; level < result.hierarchy_levels; ++level) {
    levels.push_back({{"distance", result.hierarchy_distances[level]},
                      {"cut", result.hierarchy_cuts[level]},
                      {"volume", result.hierarchy_volumes[level]}});
  }
  return {{"cost", result.hierarchy_cost}, {"levels", levels}};
}

Json measures(const Settings& settings, const kerf_result& result) {
  Json json = {{"graph", settings.in.graph},
               {"vertices", result.graph->vertices},
               {"edges", result.graph->edges},
               {"constraints", result.graph->constraints},
               {"parts", result.parts},
               {"cut", result.cut},
               {"volume", result.volume},
               {"imbalance", result.imbalance},
               {"imbalances", list(result.imbalances, result.graph->constraints)},
               {"smallest_part", result.smallest_part},
               {"largest_part", result.largest_part},
               {"empty_parts", result.empty_parts},
               {"boundary_vertices", result.boundary_vertices},
               {"feasible", result.feasible != 0},
               {"message", result.message},
               {"violations", violations(result)},
               {"device", result.device},
               {"device_reason", result.device_reason}};
  if (result.part_pieces != nullptr) json["pieces"] = result.pieces;
  if (has_details(result))
    json.update({{"largest_volume", result.largest_volume}, {"halo_vertices", result.halo_vertices}});
  if (result.moved_vertices >= 0)
    json.update({{"moved_vertices", result.moved_vertices}, {"moved_weight", result.moved_weight}});
  if (result.hierarchy_levels > 0) json["hierarchy"] = hierarchy(result);
  return json;
}

void add_mesh(const std::optional<MeshStatistics>& mesh, Json& json) {
  if (!mesh) return;
  json.update({{"elements", mesh->elements}, {"nodes", mesh->nodes}});
  if (!mesh->imbalances) return;
  json.update({{"element_imbalance", mesh->imbalances->elements}, {"node_imbalance", mesh->imbalances->nodes}});
}

// These come last, so that the start of the line is readable.
void add_long_lists(const kerf_result& result, Json& json) {
  Json parts = {{"weights", weight_lists(result, result.part_weights)},
                {"targets", weight_lists(result, result.part_targets)},
                {"floors", weight_lists(result, result.part_floors)},
                {"ceilings", weight_lists(result, result.part_ceilings)}};
  for (const auto& [key, values] : {std::pair{"vertices", result.part_vertices},
                                    {"pieces", result.part_pieces},
                                    {"boundary", result.part_boundaries},
                                    {"halo", result.part_halos},
                                    {"sends", result.part_sends},
                                    {"receives", result.part_receives},
                                    {"neighbours", result.part_neighbours}}) {
    if (values != nullptr) parts[key] = list(values, result.parts);
  }
  json["by_part"] = std::move(parts);
  if (!has_details(result)) return;
  std::vector<std::int64_t> senders;
  each_message(result, [&](std::int64_t from, auto... /*rest*/) { senders.push_back(from); });
  Json& matrix = json["matrix"];
  matrix["from"] = senders;
  matrix["to"] = list(result.matrix_parts, std::ssize(senders));
  matrix["volume"] = list(result.matrix_volumes, std::ssize(senders));
  matrix["cut"] = list(result.matrix_cuts, std::ssize(senders));
}

Json counters(const Settings& settings, const kerf_result& result, const kerf_phase& phase) {
  const std::int64_t bytes = modelled_bytes(phase, result.width);
  const auto per_edge = [&](std::int64_t count) {
    return static_cast<double>(count) / static_cast<double>(std::max<std::int64_t>(result.graph->edges, 1));
  };
  Json json = {{"launches", phase.launches},
               {"grid_barriers", phase.grid_barriers},
               {"host_waits", phase.host_waits},
               {"rows", phase.rows},
               {"entries", phase.entries},
               {"bytes", bytes},
               {"rows_per_edge", per_edge(phase.rows)},
               {"bytes_per_edge", per_edge(bytes)}};
  if (settings.ranks == 0) return json;
  json.update({{"collectives", phase.collectives}, {"messages", phase.messages}, {"bytes_sent", phase.bytes_sent}});
  return json;
}

Json levels(const kerf_result& result) {
  Json all = Json::array();
  for (std::int64_t level = 0; level < result.level_count; ++level) {
    all.push_back({{"vertices", result.level_vertices[level]},
                   {"edges", result.level_edges[level]},
                   {"cut", result.level_cuts[level]}});
  }
  return all;
}

Json score(const Score& score) {
  return {{"cut", score.cut},
          {"volume", score.volume},
          {"imbalance", score.imbalance},
          {"empty_parts", score.empty_parts},
          {"feasible", score.missed.empty()},
          {"seconds", score.seconds}};
}

// An infinite ratio is written as null too.
void add_ratios(const std::optional<Ratios>& ratios, Json& json) {
  json["cut_ratio"] = ratios ? Json(ratios->cut) : Json();
  json["volume_ratio"] = ratios ? Json(ratios->volume) : Json();
  json["time_ratio"] = ratios ? Json(ratios->seconds) : Json();
}

Json factor_size(const kerf_factor& factor) {
  const bool is_whole = factor.operations < 0x1p63;
  return {{"nonzeros", factor.nonzeros},
          {"operations", is_whole ? Json(static_cast<std::int64_t>(factor.operations)) : Json(factor.operations)},
          {"height", factor.height}};
}

Json score(const OrderingScore& score) {
  Json json = factor_size(score.factor);
  json["seconds"] = score.seconds;
  return json;
}

}  // namespace

std::string statistics_json(const Settings& settings, const GraphStatistics& statistics,
                            const std::optional<MeshStatistics>& mesh) {
  Json json = {{"graph", settings.in.graph},
               {"vertices", statistics.vertices},
               {"edges", statistics.edges},
               {"constraints", statistics.total_vertex_weights.size()},
               {"total_vertex_weight", statistics.total_vertex_weights.front()},
               {"total_vertex_weights", statistics.total_vertex_weights},
               {"total_edge_weight", statistics.total_edge_weight},
               {"largest_degree", statistics.largest_degree},
               {"isolated_vertices", statistics.isolated_vertices}};
  add_mesh(mesh, json);
  return dumped(json);
}

std::string evaluation_json(const Settings& settings, const kerf_result& result,
                            const std::optional<MeshStatistics>& mesh) {
  Json json = measures(settings, result);
  add_mesh(mesh, json);
  add_long_lists(result, json);
  return dumped(json);
}

std::string partition_json(const Settings& settings, const kerf_result& result, double read_seconds,
                           const std::optional<MeshStatistics>& mesh) {
  Json json = measures(settings, result);
  add_mesh(mesh, json);
  json.update({{"output", settings.out.partition}, {"seed", settings.options.seed}, {"threads", result.threads}});
  if (settings.ranks > 0) json["ranks"] = settings.ranks;
  if (!settings.out.nodes.empty()) json["node_output"] = settings.out.nodes;
  json["seconds"] = {{"read", read_seconds}, {"partition", result.total->seconds}};
  json.update(counters(settings, result, *result.total));
  json["peak_bytes"] = result.peak_bytes;
  for (const auto& [name, phase] : {std::pair{"ingest", result.ingest},
                                    {"coarsen", result.coarsen},
                                    {"initial", result.initial},
                                    {"refine", result.refine}}) {
    json["seconds"][name] = phase->seconds;
    json["phases"][name] = counters(settings, result, *phase);
  }
  json["levels"] = levels(result);
  add_long_lists(result, json);
  return dumped(json);
}

std::string comparison_json(const Settings& settings, const Comparison& comparison) {
  Json json = {{"graph", settings.in.graph},          {"vertices", comparison.vertices},
               {"edges", comparison.edges},           {"device", comparison.device},
               {"objective", comparison.objective()}, {"passed", comparison.failures.empty()},
               {"failures", comparison.failures}};
  add_ratios(comparison.ratios(), json);
  for (const Series& series : comparison.series) {
    Json entry = {{"parts", series.parts}};
    add_ratios(series.ratios(), entry);
    for (const Trial& trial : series.trials) {
      Json run = {
          {"seed", trial.seed}, {"kerf", score(trial.kerf)}, {"metis", trial.metis ? score(*trial.metis) : Json()}};
      if (!trial.metis) run["metis_error"] = trial.metis_error;
      entry["runs"].push_back(run);
    }
    json["series"].push_back(entry);
  }
  return dumped(json);
}

std::string ordering_json(const Settings& settings, const Graph& graph, const kerf_factor& factor,
                          const kerf_ordering* run, double read_seconds) {
  Json json = {{"graph", settings.in.graph}, {"vertices", graph.vertices}, {"edges", graph.edges()}};
  json.update(factor_size(factor));
  if (run == nullptr) return dumped(json);
  json.update({{"output", settings.out.ordering},
               {"seed", settings.options.seed},
               {"device", run->device},
               {"device_reason", run->device_reason},
               {"threads", run->threads},
               {"seconds", {{"read", read_seconds}, {"order", run->total->seconds}}},
               {"launches", run->total->launches},
               {"host_waits", run->total->host_waits},
               {"peak_bytes", run->peak_bytes}});
  json["tree"] = {{"offsets", list(run->block_offsets, run->blocks + 1)},
                  {"parents", list(run->block_parents, run->blocks)}};
  return dumped(json);
}

std::string ordering_comparison_json(const Settings& settings, const kerf_ordering& first,
                                     const std::vector<OrderingTrial>& trials,
                                     const std::vector<std::string>& failures) {
  const std::optional<OrderingRatios> ratios = ratios_of(trials);
  Json json = {{"graph", settings.in.graph},
               {"vertices", first.graph->vertices},
               {"edges", first.graph->edges},
               {"device", first.device},
               {"passed", failures.empty()},
               {"failures", failures},
               {"nonzeros_ratio", ratios ? Json(ratios->nonzeros) : Json()},
               {"operations_ratio", ratios ? Json(ratios->operations) : Json()},
               {"time_ratio", ratios ? Json(ratios->seconds) : Json()}};
  for (const OrderingTrial& trial : trials) {
    Json run = {
        {"seed", trial.seed}, {"kerf", score(trial.kerf)}, {"metis", trial.metis ? score(*trial.metis) : Json()}};
    if (!trial.metis) run["metis_error"] = trial.metis_error;
    json["runs"].push_back(run);
  }
  return dumped(json);
}

std::string selftest_json(int ordinal, const std::vector<selftest::Outcome>& outcomes) {
  Json json = {{"device", "cuda:" + std::to_string(ordinal)}, {"passed", true}};
  for (const selftest::Outcome& outcome : outcomes) {
    if (outcome.differing_labels != 0) json["passed"] = false;
    json["runs"].push_back({{"problem", outcome.problem},
                            {"form", outcome.form},
                            {"vertices", outcome.vertices},
                            {"differing_labels", outcome.differing_labels}});
  }
  return dumped(json);
}

std::string valid_utf8(const std::string& text) { return Json::parse(dumped(text)).get<std::string>(); }

}  // namespace kerf::cli
