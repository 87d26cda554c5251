#include "gpmetis/printout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/amounts.hpp"
#include "common/library.hpp"

namespace kerf::gpmetis {
namespace {

std::string stars() { return std::string(78, '*') + "\n"; }
std::string heading(const std::string& title) { return fmt::format("{:-<77}\n", title + " "); }
const char* yes_or_no(bool value) { return value ? "YES" : "NO"; }

// The number of parts times the heaviest vertex's share of the total.
double granularity(const cli::Graph& graph, int constraint, std::int64_t parts) {
  std::int64_t heaviest = graph.vertex_weights.empty() ? 1 : 0;
  for (Index i = constraint; i < graph.vertex_weights.size(); i += graph.constraints) {
    heaviest = std::max(heaviest, graph.vertex_weights[i]);
  }
  const Sum total = std::max<Sum>(static_cast<Sum>(cli::total_vertex_weight(graph, constraint)), 1);
  return static_cast<double>(parts) * static_cast<double>(heaviest) / static_cast<double>(total);
}

std::string overweight_lines(const kerf_result& result) {
  const auto ratio = [&](std::int64_t part) {
    const double target = result.part_targets[part];
    return target > 0 ? static_cast<double>(result.part_weights[part]) / target : 0;
  };
  std::int64_t worst = 0;
  for (std::int64_t part = 1; part < result.parts; ++part) {
    if (ratio(part) > ratio(worst)) worst = part;
  }
  return fmt::format(" - Most overweight partition:\n     pid: {}, actual: {}, desired: {:.0f}, ratio: {:.2f}.\n\n",
                     worst, result.part_weights[worst], std::floor(result.part_targets[worst]), ratio(worst));
}

std::string contiguity_lines(const kerf_result& result, std::int64_t components) {
  const auto pieces = cli::by_part(result, result.part_pieces);
  const auto broken = std::ranges::count_if(pieces, [](std::int64_t count) { return count > 1; });
  if (broken == 0) return " - Each partition is contiguous.\n\n";
  if (components > 1) {
    return fmt::format(
        " - The original graph had {} connected components and the resulting\n"
        "   partitioning after removing the cut edges has {} components.\n",
        components, result.pieces);
  }
  const auto most = std::ranges::max_element(pieces);
  return fmt::format(
      " - There are {} non-contiguous partitions.\n"
      "   Total components after removing the cut edges: {},\n"
      "   max components: {} for pid: {}.\n\n",
      broken, result.pieces, *most, most - pieces.begin());
}

std::string option_lines(const Arguments& arguments, const Options& options) {
  std::string text = "\n" + heading("Options");
  text += fmt::format(" ptype={}, objtype={}, ufactor={:.3f}, contig={}, nooutput={}, seed={}\n\n",
                      arguments.recursive ? "rb" : "kway", arguments.minimise_volume ? "vol" : "cut",
                      1 + options.imbalances.front(), yes_or_no(arguments.contiguous), yes_or_no(arguments.no_output),
                      arguments.seed);
  return text + heading(arguments.recursive ? "Recursive Partitioning" : "Direct k-way Partitioning");
}

std::string cost_lines(const char* task, double seconds, std::int64_t peak_bytes, double io_seconds,
                       double reporting_seconds) {
  return heading("Timing Information") + fmt::format("  I/O:          \t\t {:7.3f} sec\n", io_seconds) +
         fmt::format("  {:<14}\t\t {:7.3f} sec   (METIS time)\n", task, seconds) +
         fmt::format("  Reporting:    \t\t {:7.3f} sec\n\n", reporting_seconds) + heading("Memory Information") +
         fmt::format("  Max memory used:\t\t {:7.3f} MB\n", static_cast<double>(peak_bytes) / (1 << 20)) + stars();
}

}  // namespace

std::string opening_lines(const Arguments& arguments, const cli::Graph& graph, const Options& options) {
  std::string text =
      stars() + fmt::format("kerf {} in place of gpmetis\n\n", kerf_version()) + heading("Graph Information");
  text += fmt::format(" Name: {}, #Vertices: {}, #Edges: {}, #Parts: {}\n", arguments.file, graph.vertices,
                      graph.edges(), arguments.parts);
  if (graph.constraints > 1) text += fmt::format(" Balancing constraints: {}\n", graph.constraints);
  return text + option_lines(arguments, options);
}

std::string opening_lines(const Arguments& arguments, const cli::Mesh& mesh, const Options& options) {
  return stars() + fmt::format("kerf {} in place of mpmetis\n\n", kerf_version()) + heading("Mesh Information") +
         fmt::format(" Name: {}, #Elements: {}, #Nodes: {}, #Parts: {}\n", arguments.file, mesh.elements, mesh.nodes,
                     arguments.parts) +
         option_lines(arguments, options);
}

std::string quality_lines(const cli::Graph& graph, const kerf_result& result, std::int64_t components) {
  std::string text =
      fmt::format(" - Edgecut: {}, communication volume: {}.\n\n - Balance:\n", result.cut, result.volume);
  for (int c = 0; c < graph.constraints; ++c) {
    text += fmt::format("     constraint #{}:  {:5.3f} out of {:5.3f}\n", c, 1 + result.imbalances[c],
                        granularity(graph, c, result.parts));
  }
  text += "\n";
  if (graph.constraints == 1) text += overweight_lines(result);
  const auto [fewest, most] = std::ranges::minmax(cli::by_part(result, result.part_neighbours));
  text += fmt::format(" - Subdomain connectivity: max: {}, min: {}, avg: {:.2f}\n\n", most, fewest,
                      static_cast<double>(result.matrix_offsets[result.parts]) / static_cast<double>(result.parts));
  return text + contiguity_lines(result, components);
}

std::string closing_lines(const kerf_result& result, double io_seconds, double reporting_seconds) {
  return cost_lines("Partitioning:", result.total->seconds, result.peak_bytes, io_seconds, reporting_seconds);
}

std::string ordering_opening_lines(const Arguments& arguments, const cli::Graph& graph) {
  return stars() + fmt::format("kerf {} in place of ndmetis\n\n", kerf_version()) + heading("Graph Information") +
         fmt::format(" Name: {}, #Vertices: {}, #Edges: {}\n\n", arguments.file, graph.vertices, graph.edges()) +
         heading("Options") +
         fmt::format(" compress={}, nooutput={}, nseps={}, seed={}\n\n", yes_or_no(arguments.ordering.compress),
                     yes_or_no(arguments.no_output), arguments.ordering.nseps, arguments.seed) +
         heading("Node-based Nested Dissection");
}

// ndmetis leaves out the diagonal, and counts c (c - 1) operations for a column with c entries below it.
std::string fill_lines(const kerf_factor& factor, std::int64_t vertices) {
  return fmt::format("  Nonzeros: {:6.3e} \tOperation Count: {:6.3e}\n\n",
                     static_cast<double>(factor.nonzeros - vertices),
                     factor.operations - static_cast<double>(3 * factor.nonzeros - 2 * vertices));
}

std::string closing_lines(const kerf_ordering& result, double io_seconds, double reporting_seconds) {
  return cost_lines("Ordering:", result.total->seconds, result.peak_bytes, io_seconds, reporting_seconds);
}

}  // namespace kerf::gpmetis
