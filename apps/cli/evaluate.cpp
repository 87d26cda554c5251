#include <algorithm>

#include "cli/flags.hpp"
#include "cli/json.hpp"
#include "cli/order.hpp"
#include "cli/outputs.hpp"
#include "cli/problem.hpp"
#include "common/library.hpp"
#include "common/summary.hpp"
#include "common/values.hpp"
#include "core/limits.hpp"
#include "io/strings.hpp"

namespace kerf::cli {
namespace {

// What the flags say the number of parts is, or 0.
Part stated_parts(const Options& options) {
  if (options.parts > 0 || options.hierarchy.empty()) return static_cast<Part>(options.parts);
  std::int64_t product = 1;
  for (const std::int64_t size : options.hierarchy) product = std::min<std::int64_t>(product * size, kMaxParts);
  return static_cast<Part>(product);
}

Part parts_used(const std::string& path, const std::vector<Part>& labels) {
  if (labels.empty()) return 1;
  const auto [first, last] = std::ranges::minmax(labels);
  if (first == 1) warn(path + " has no part 0, which counts as empty; if the file numbers parts from 1, subtract 1");
  return last + 1;
}

Exit run_evaluate(const Settings& settings) {
  const std::string& path = settings.in.partition;
  const bool is_ordering = io::extension_of(path) == ".iperm" && settings.options.parts == 0;
  if (settings.of_orderings || is_ordering) return evaluate_ordering(settings);
  check_settings(settings);
  check_device(settings.device);
  const Input input = load_input(settings);
  const Graph& graph = input.graph;
  const Context context(settings.device.for_graph(graph.csr));
  Part parts = stated_parts(settings.options);
  Partition judged{read_labels(settings.in.partition, graph, 0, parts)};
  auto& [labels, result] = judged;
  if (parts == 0) parts = parts_used(settings.in.partition, labels);
  const Problem problem(settings, graph, parts);

  result = context.evaluate(graph.csr, view(labels), problem.options());

  const Amounts amounts(graph, labels, *result, problem.options());
  OutputSet files;
  const auto mesh = write_parts(settings, context, input, judged, files);
  write_exports(settings,
                {settings.in.partition + ": " + settings.in.graph, graph, labels, *result, amounts, input.coordinates},
                files);
  files.commit([&] {
    if (settings.json) return print(evaluation_json(settings, amounts, mesh));
    const kerf_result& found = amounts.result;
    Facts verdict = {{"Constraints", found.feasible != 0 ? "all hold" : found.message}};
    if (*found.warning != '\0') verdict.emplace_back("Warning", found.warning);
    print_summary(settings, aligned(joined(mesh_facts(mesh), quality_facts(amounts), verdict)));
  });
  return settings.strict ? verdict(*result) : Exit::kDone;
}

}  // namespace

Command evaluate_command() {
  const Flag partition = {"PARTITION", "",
                          "One part per line, from 0, or a table of id,part; a .iperm file is an ordering",
                          [](Settings& s, Text text) { s.in.partition = text; }};
  const Flags judging = {
      {"--parts", "K", "The number of parts (default: the largest in the file plus 1)",
       [](Settings& s, Text text) { s.options.parts = parse_part_count(text); }},
      {"--ordering", "", "The file holds each vertex's new position, whatever its name",
       [](Settings& s, Text) { s.of_orderings = true; }},
      {"--strict", "", "Exit with 3 if the partition misses a constraint", [](Settings& s, Text) { s.strict = true; }}};
  return {"evaluate",
          "Measure any tool's partition or ordering",
          {{"Operands", {graph_or_mesh_operand(), partition}},
           {"Output", joined(printing_flags(), export_flags())},
           {"Constraints", joined(judging, constraint_flags())},
           {"Device", device_flags()},
           {"Reading", graph_or_mesh_reading_flags()},
           {"Meshes", joined(mesh_graph_flags(), mesh_export_flags())}},
          {{"Print the cut, balance, halos and pieces", "kerf evaluate mesh.graph mesh.graph.part.64"},
           {"Print the size of the Cholesky factor", "kerf evaluate a.mtx a.mtx.iperm"},
           {"Draw a partition", "kerf evaluate mesh.graph mesh.part --coordinates mesh.xy --report mesh.html"},
           {"Fail a script if a part is over 1% too heavy",
            "kerf evaluate mesh.graph mesh.part --imbalance 0.01 --strict"}},
          run_evaluate};
}

}  // namespace kerf::cli
