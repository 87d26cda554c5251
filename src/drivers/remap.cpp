#include "drivers/remap.hpp"

#include <algorithm>

#include "graph/subgraph.hpp"
#include "partition/measure.hpp"

namespace kerf::KERF_FLAVOUR {

bool has_interchangeable_parts(const Graph& graph, const VertexInputs& inputs, const Request& request) {
  const auto same = [](const Bounds& a, const Bounds& b) {
    return a.floor == b.floor && a.target == b.target && a.ceiling == b.ceiling;
  };
  return inputs.fixed.empty() && request.hierarchy.empty() &&
         std::equal(request.bounds.begin() + graph.constraints, request.bounds.end(), request.bounds.begin(), same);
}

void remap_to_start(Executor& exec, const Graph& graph, Span<const Part> start, const Request& request,
                    Span<Part> labels) {
  // Smaller overlaps save little, and without them the list grows only with the parts.
  constexpr Sum kMostOverlapsPerPart = 32;
  std::vector<Overlap> overlaps =
      measure_overlaps(exec, {.graph = graph, .parts = request.parts, .labels = labels, .start = start},
                       request.total_weights[0] / (kMostOverlapsPerPart * request.parts));
  std::ranges::stable_sort(overlaps, std::greater(), &Overlap::weight);
  std::vector<Part> names(request.parts, kNone);
  std::vector<bool> is_taken(request.parts);
  for (const Overlap& overlap : overlaps) {
    if (names[overlap.part] != kNone || is_taken[overlap.start]) continue;
    names[overlap.part] = overlap.start;
    is_taken[overlap.start] = true;
  }
  Part spare = 0;
  for (Part& name : names) {
    if (name != kNone) continue;
    while (is_taken[spare]) ++spare;
    name = spare++;
  }
  const Span<Part> known = labels.slice(0, graph.vertices + graph.others.ghosts);
  gather(exec, known, upload(exec, names), known);
}

}  // namespace kerf::KERF_FLAVOUR
