// kerf_connect_parts.
#include <cmath>
#include <kerf/halo.hpp>

#include "api/arguments.hpp"
#include "graph/tree_cut.hpp"

namespace kerf {
namespace {

// `judged` has the labels' totals and targets. Each constraint counts by its share of its own total.
std::vector<Part> cut_spanning_tree(const kerf_graph& graph, const kerf_result& judged, std::span<const Sum> labels) {
  const std::span neighbours(static_cast<const Vertex*>(graph.neighbours.data), graph.neighbours.length);
  SpanningTree tree = span_pieces(to_vector<Index>(graph.offsets), neighbours, labels);
  if (tree.order.size() < labels.size()) throw Failure(Cause::kBadGraph, "the graph is not connected");
  if (labels.empty()) return {};

  const Index constraints = graph.constraints;
  std::vector<Sum> given = to_vector<Sum>(graph.vertex_weights);
  if (std::ranges::count(given, 0) == std::ssize(given)) given.clear();  // The first constraint then counts vertices.
  std::vector<double> weights(labels.size());
  std::vector<double> targets(judged.parts);
  for (Index c = 0; c < constraints; ++c) {
    double total = 0;
    for (Index part = 0; part < judged.parts; ++part) total += judged.part_targets[part * constraints + c];
    if (total == 0) continue;
    for (Index part = 0; part < judged.parts; ++part)
      targets[part] += judged.part_targets[part * constraints + c] / total;
    for (Index v = 0; v < graph.vertices; ++v) {
      weights[v] += static_cast<double>(given.empty() ? 1 : given[v * constraints + c]) / total;
    }
  }
  return cut_tree(std::move(tree), weights, targets);
}

using Judged = std::unique_ptr<kerf_result, decltype(&kerf_result_free)>;

// Steps over the public API. A failed one throws Error.
struct Connection {
  kerf_context* context;
  const kerf_graph* graph;
  kerf_options options;

  [[nodiscard]] Judged evaluate(kerf_array labels) const {
    kerf_result* result = nullptr;
    throw_if_failed(kerf_evaluate(context, graph, &options, labels, &result));
    return {result, kerf_result_free};
  }

  // Nothing if a constraint is missed.
  [[nodiscard]] Judged partition(std::vector<Part>& labels) const {
    kerf_result* result = nullptr;
    throw_if_failed(kerf_partition(context, graph, &options, output(labels), &result));
    Judged owned(result, kerf_result_free);
    if (result->feasible == 0) owned.reset();
    return owned;
  }

  Judged connect(kerf_array given, std::vector<Part>& labels) {
    constexpr double kLeastRaise = 0.01;
    constexpr double kRounding = 2e-6;  // Imbalances are rounded to millionths.
    const Judged judged = evaluate(given);
    kerf_graph* built = nullptr;
    throw_if_failed(kerf_graph_build(context, graph, KERF_MEMORY_HOST, &built, nullptr));
    const std::vector<Part> of_tree = cut_spanning_tree(*BuiltGraph(built, kerf_graph_free), *judged,
                                                        host_integers("labels", given, graph->vertices));
    options.parts = judged->parts;
    options.connected = 1;
    const Judged tree = evaluate(view(of_tree));

    // A tree has fewer ways to be cut than its graph, so less than its imbalance may do.
    std::vector<double> hoped = host_numbers("imbalances", options.imbalances);
    hoped.resize(judged->graph->constraints, options.imbalance);
    std::vector<double> enough = hoped;
    for (std::size_t c = 0; c < hoped.size(); ++c) {
      enough[c] = std::min(std::max(tree->imbalances[c] + kRounding, hoped[c]), KERF_MAX_IMBALANCE);
      hoped[c] = std::min(std::sqrt((hoped[c] + kLeastRaise) * enough[c]), enough[c]);
    }
    options.imbalances = view(hoped);
    if (Judged found = partition(labels)) return found;
    options.imbalances = view(enough);
    options.start = view(of_tree);
    options.migration_cost = 0;
    if (Judged found = partition(labels)) return found;
    labels = of_tree;
    return evaluate(view(labels));
  }
};

}  // namespace
}  // namespace kerf

kerf_status kerf_connect_parts(kerf_context* context, const kerf_graph* graph, const kerf_options* options,
                               kerf_array labels, kerf_output connected, kerf_result** result) {
  using namespace kerf;
  if (result != nullptr) *result = nullptr;
  kerf_status of_step = KERF_OK;
  const kerf_status status = guarded([&] {
    Connection connection{context, graph, read_options(options)};
    const kerf_options& given = connection.options;
    if (given.ceilings.length != 0 || given.fixed.length != 0 || given.start.length != 0) {
      refuse_argument("parts cannot be connected at any weight with ceilings, fixed or start");
    }
    check_host_output("connected", connected, read_graph_argument(graph).vertices);
    try {
      std::vector<Part> parts(connected.length);
      Judged found = connection.connect(labels, parts);
      write_host_output(connected, parts);
      if (result != nullptr) *result = found.release();
    } catch (const Error& error) {
      of_step = error.status();
      throw;
    }
  });
  return of_step == KERF_OK ? status : of_step;
}
