#include <fmt/core.h>

#include "cli/flags.hpp"
#include "cli/outputs.hpp"
#include "cli/problem.hpp"
#include "common/library.hpp"
#include "common/values.hpp"
#include "io/mesh_file.hpp"

namespace kerf::cli {
namespace {

Settings with_mesh_outputs(Settings settings) {
  const std::string& given = settings.mesh.output_prefix;
  if (given.empty() && is_stream(settings.in.graph)) throw UsageError("a mesh from a stream needs -o PREFIX");
  if (given == "-") throw UsageError("--output: two files are written, so it cannot be standard output");
  const std::string& prefix = given.empty() ? settings.in.graph : given;
  settings.out.partition = fmt::format("{}.epart.{}", prefix, settings.options.parts);
  settings.out.nodes = fmt::format("{}.npart.{}", prefix, settings.options.parts);
  settings.options.detailed = true;  // For the pieces.
  return settings;
}

Exit run_mesh(const Settings& given) {
  const Settings settings = with_mesh_outputs(given);
  check_settings(settings);
  const Context context(settings.device);

  const Stopwatch reading;
  const Input input = load_mesh_input(settings, context);
  const Graph& graph = input.graph;
  const Problem problem(settings, graph, settings.options.parts);
  const double read_seconds = reading.seconds();

  const Partition found = partition_with_progress(context, graph.csr, problem.options(), !settings.quiet);
  const auto& [labels, result] = found;
  tell_device(settings, *result);

  const Amounts amounts(graph, labels, *result, problem.options());
  OutputSet files;
  const auto mesh = write_parts(settings, context, input, found, files);
  write_exports(settings, {settings.in.graph, graph, labels, *result, amounts, input.coordinates, read_seconds}, files);
  write_graph(settings, graph, files);
  return conclude_run(settings, amounts, read_seconds, mesh, files);
}

}  // namespace

Command mesh_command() {
  const Flag mesh = {"MESH", "", "A Gmsh or METIS mesh, gzipped or not; - for standard input",
                     [](Settings& s, Text text) { s.in.graph = text; }};
  const Flag format = {
      "--format", "FORMAT",
      "Read gmsh, metis, or metis4, whose header has the elements' type; needed only where a file could be either",
      [](Settings& s, Text text) {
        s.format = text;
        if (text != "metis" && !io::mesh_format_named(text)) refuse_value(text, "gmsh, metis or metis4");
      }};
  const Flags output = {{"-o,--output", "PREFIX", "Write PREFIX.epart.K and PREFIX.npart.K (default: the mesh's name)",
                         [](Settings& s, Text text) { s.mesh.output_prefix = text; }},
                        {"--save-graph", "FILE", "Also write the dual or nodal graph, in the format of the extension",
                         [](Settings& s, Text text) { s.out.graph = text; }},
                        graph_format_flag()};
  return {"mesh",
          "Divide a mesh's elements and nodes into K parts",
          {{"Operands", {mesh, parts_operand()}},
           {"Graph", joined(mesh_graph_flags(), weighting_flags())},
           {"Output", joined(output, printing_flags(), mesh_export_flags(), export_flags())},
           {"Constraints", constraint_flags()},
           {"Search", partitioner_flags()},
           {"Device", device_flags()},
           {"Reading", {format}}},
          {{"Write box.mesh.epart.24 and box.mesh.npart.24", "kerf mesh box.mesh 24"},
           {"Give each rank its local mesh, and look at the parts",
            "kerf mesh wing.msh 64 --subdomains wing --vtu wing.vtu"},
           {"Keep the tetrahedra of each part joined by faces", "kerf mesh box.mesh 24 --ncommon 3 --connected"}},
          run_mesh};
}

}  // namespace kerf::cli
