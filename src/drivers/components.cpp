// Connected parts of a graph that has several components.
#include "drivers/search.hpp"
#include "graph/subgraph.hpp"
#include "refine/connect/allotment.hpp"
#include "refine/connect/piece_graph.hpp"
#include "refine/pack/packer.hpp"

namespace kerf::KERF_FLAVOUR {
namespace {

// As many as there are parts, by falling weight, with their numbers.
std::pair<std::vector<Index>, std::vector<ComponentSummary>> heaviest_of(Executor& exec, const PieceGraph& components,
                                                                         const Goal& goal) {
  const Graph& graph = components.graph();
  const Packer sorter(exec, graph, goal);
  std::vector<Index> numbers = download(exec, sorter.free_vertices().slice(0, lesser(graph.vertices, goal.parts)));
  const std::vector<Weight> weights = download(exec, graph.vertex_weights);
  const std::vector<Vertex> sizes = download(exec, components.sizes());
  std::vector<ComponentSummary> summaries;
  for (const Index number : numbers) {
    const auto first = weights.begin() + number * graph.constraints;
    summaries.push_back({sizes[number], {first, first + graph.constraints}});
  }
  return {std::move(numbers), std::move(summaries)};
}

Request request_for_component(const Request& whole, const ComponentSummary& summary, const Allotment& allotment) {
  return {.parts = static_cast<Part>(allotment.parts.size()),
          .total_weights = summary.weights,
          .bounds = allotment.bounds,
          .floor_is_required = whole.floor_is_required,
          .seed = whole.seed,
          .preset = whole.preset,
          .connected = true,
          .progress = whole.progress};
}

}  // namespace

// The engine lets parts span components wherever that saves cut. Here each component gets a search of its own, with its
// share of the budget.
bool Search::split_components_apart() {
  const Graph& graph = instance_.graph;
  Goal goal = engine_.goal();
  goal.fixed = goal.home = {};
  Buffer<Part> labels = labels_of(best_);
  ComponentPlan plan;
  const auto has_fewest = [&] { return best_.score.pieces <= plan.fewest_pieces; };
  {
    const PieceGraph components(exec_, graph, {}, {});
    budget_.charge(2 * graph.all_work());
    if (components.graph().vertices == 1) return false;
    const auto [numbers, summaries] = heaviest_of(exec_, components, goal);
    plan = allot_parts(terms_, summaries, components.graph().vertices);
    if (has_fewest() || !instance_.inputs.fixed.empty() || !budget_.affords(cycles(1))) return has_fewest();
    std::vector<Part> whole_parts(plan.shares_parts ? 0 : numbers.size());
    for (std::size_t i = 0; i < whole_parts.size(); ++i) whole_parts[numbers[i]] = plan.allotments[i].parts[0];
    if (plan.shares_parts)
      clear(exec_, labels.span());
    else
      gather(exec_, labels, upload(exec_, whole_parts), components.image());
    const Index work_per_vertex = budget_.left() / graph.vertices * 3 / 4;
    for (std::size_t i = 0; i < plan.allotments.size(); ++i) {
      const Allotment& allotment = plan.allotments[i];
      if (allotment.parts.size() == 1) continue;
      const Subgraph component = extract_subgraph(exec_, graph, components.image(), static_cast<Vertex>(numbers[i]));
      const Buffer<Part> own_labels(exec_, summaries[i].vertices);
      const Request request = request_for_component(terms_, summaries[i], allotment);
      WorkBudget share;
      share.grant(work_per_vertex * summaries[i].vertices);
      Search(exec_, {component.graph.view, instance_.traits}, request, share).run(own_labels, false);
      budget_.charge(work_per_vertex * summaries[i].vertices - share.left());
      gather(exec_, labels, upload(exec_, allotment.parts), own_labels, component.origins);
    }
  }
  if (plan.shares_parts) {
    const PieceGraph pieces(exec_, graph, labels, {});
    const Packer packer(exec_, pieces.graph(), goal);
    packer.pack(pieces.labels(), PackingRule::kStay);
    packer.exchange(pieces.labels(), {terms_.floor_is_required}, budget_, next_seed());
    gather(exec_, labels, pieces.labels(), pieces.image());
  }
  Candidate planned = judge(std::move(labels));
  if (!planned.score.weights_hold()) planned = judge(refine(std::move(planned.labels), {Shifting{&budget_}}));
  offer_balanced(std::move(planned));
  return has_fewest();
}

}  // namespace kerf::KERF_FLAVOUR
