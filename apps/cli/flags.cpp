#include "cli/flags.hpp"

#include <algorithm>

#include "common/values.hpp"
#include "core/limits.hpp"
#include "io/mesh_file.hpp"

namespace kerf::cli {
namespace {

constexpr int kMostThreads = 1024;
constexpr int kMostGhostLayers = 255;

io::Format parse_format(Text text) {
  const std::optional<io::Format> format = io::format_named(text);
  if (!format) refuse_value(text, io::kFormatChoices);
  return *format;
}

std::int64_t parse_weight(std::string_view text) { return parse_whole(text, 0); }

Amount parse_amount(std::string_view text) {
  return text.find('.') == std::string_view::npos ? static_cast<Amount>(parse_weight(text)) : parse_real(text);
}

void set_header(Settings& settings, bool present) {
  if (settings.read.header == (present ? 0 : 1)) throw UsageError("--header and --no-header contradict each other");
  settings.read.header = present ? 1 : 0;
}

}  // namespace

Flag graph_operand() {
  return {"GRAPH", "",
          "A METIS, Chaco, Scotch or DIMACS graph, MatrixMarket matrix, edge list or binary graph, gzipped or not; - "
          "for standard input",
          [](Settings& s, Text text) { s.in.graph = text; }};
}

Flag parts_operand() {
  return {"K", "", "The number of parts", [](Settings& s, Text text) { s.options.parts = parse_part_count(text); }};
}

Flag seed_flag() {
  return {"--seed", "N", "The same seed gives the same result on every device (default 1)",
          [](Settings& s, Text text) { s.options.seed = parse_seed(text); }};
}

Flag threads_flag() {
  return {"--threads", "N", "CPU threads (default, or 0: OMP_NUM_THREADS, or all cores; 1 for a small graph)",
          [](Settings& s, Text text) { s.device.threads = static_cast<int>(parse_whole(text, 0, kMostThreads)); }};
}

Flag device_flag() {
  return {
      "--device", "DEVICE",
      "auto (default: a GPU if there is one and the graph fits and is not small, else the CPU), cpu, cuda or cuda:N",
      [](Settings& s, Text text) { parse_device(text, s.device); }};
}

Flag quiet_flag() {
  return {"-q,--quiet", "", "No summary, notes or progress bar; warnings and errors still show",
          [](Settings& s, Text) { s.quiet = true; }};
}

Flag graph_format_flag() {
  return {"--to", "FORMAT", std::string("Write ") + io::kFormatChoices + ", whatever the extension",
          [](Settings& s, Text text) { s.graph_format = parse_format(text); }};
}

Flags reading_flags() {
  const Flags parsing = {
      {"--format", "FORMAT", std::string("Read ") + io::kFormatChoices + ", whatever the extension",
       [](Settings& s, Text text) { s.format = io::name_of(parse_format(text)); }},
      {"--symmetrize", "", "Accept a METIS file that lists edges in one direction only",
       [](Settings& s, Text) { s.read.symmetrize = 1; }},
      {"--weights", "", "Take the values of a matrix or an edge list as edge weights",
       [](Settings& s, Text) { s.read.weights = 1; }},
      {"--weight-scale", "FACTOR",
       "Multiply those values by this and round them, and report cuts in those units; implies --weights",
       [](Settings& s, Text text) {
         s.read.weight_scale = parse_real(text);
         if (s.read.weight_scale == 0) refuse_value(text, "above 0");
       }},
      {"--header", "", "The first row of an edge list names its columns",
       [](Settings& s, Text) { set_header(s, true); }},
      {"--no-header", "", "The first row of an edge list is an edge", [](Settings& s, Text) { set_header(s, false); }},
      {"--text-ids", "", "Take an edge list's ids as text, even where they look like numbers",
       [](Settings& s, Text) { s.read.text_ids = 1; }},
      {"--columns", "FROM,TO[,WEIGHT]", "The columns of an edge list to use, by name or by number from 1",
       [](Settings& s, Text text) {
         if (text.empty()) refuse_value(text, "FROM,TO or FROM,TO,WEIGHT");
         s.columns = text;
       }},
      {"--nodes", "FILE", "A table of an edge list's vertices, so that those without edges get a part too",
       [](Settings& s, Text text) { s.in.nodes = text; }},
      {"--vertices", "N", "The same for an edge list whose ids run from 0 to N - 1",
       [](Settings& s, Text text) { s.read.vertices = parse_whole(text, 1, kMaxVertices); }},
  };
  return joined(parsing, weighting_flags());
}

Flags weighting_flags() {
  return {
      {"--vertex-weights", "FILE", "A table of ids, each with one or more weights or masks to balance",
       [](Settings& s, Text text) { s.in.vertex_weights = text; }},
      {"--weight-columns", "A[,B...]",
       "The columns of that table to use, by name or by number from 1 (default: all but the id's)",
       [](Settings& s, Text text) { s.weight_columns = text; }},
      {"--balance-degree", "", "Add each vertex's degree as a further weight",
       [](Settings& s, Text) { s.read.balance_degree = 1; }},
  };
}

Flag graph_or_mesh_operand() {
  Flag operand = graph_operand();
  operand.help = "A graph in any of the formats, or a Gmsh or METIS mesh, gzipped or not; - for standard input";
  return operand;
}

Flags graph_or_mesh_reading_flags() {
  Flags flags = reading_flags();
  Flag& format = *std::ranges::find(flags, "--format", &Flag::names);
  format.help += "; or a mesh: gmsh, mesh (METIS's) or metis4";
  format.apply = [](Settings& s, Text text) {
    s.format = text;
    if (!io::mesh_format_named(text) && !io::format_named(text))
      refuse_value(text, std::string("gmsh, mesh, metis4, ") + io::kFormatChoices);
  };
  return flags;
}

Flags mesh_graph_flags() {
  return {
      {"--gtype", "KIND", "dual (default) divides a mesh's elements and nodal its nodes; the others follow them",
       [](Settings& s, Text text) {
         s.mesh.flag = "--gtype";
         s.mesh.graph.kind = parse_choice<kerf_mesh_kind>(text, {{"dual", KERF_MESH_DUAL}, {"nodal", KERF_MESH_NODAL}});
       }},
      {"--ncommon", "N",
       "dual: the corners that neighbouring elements share; by default a face in a Gmsh mesh and 1 in a METIS mesh, "
       "where faces take 2 in a plane, 3 for tetrahedra and 4 for hexahedra",
       [](Settings& s, Text text) {
         if (!s.mesh.graph.dual()) throw UsageError("does not apply to --gtype nodal");
         s.mesh.flag = "--ncommon";
         s.mesh.graph.common_nodes = static_cast<std::int32_t>(parse_whole(text, 1, INT32_MAX));
       }}};
}

Flags mesh_export_flags() {
  return {
      {"--vtu", "FILE.vtu", "Write a mesh's cells and nodes with their parts, for ParaView",
       [](Settings& s, Text text) {
         s.mesh.flag = "--vtu";
         s.out.vtu = text;
       }},
      {"--openfoam", "FILE", "Write the cells' parts for OpenFOAM's manual decomposition", [](Settings& s, Text text) {
         s.mesh.flag = "--openfoam";
         s.out.openfoam = text;
       }}};
}

Flags balance_flags() {
  return {
      {"--imbalance", "E[,E...]",
       "How far a part may exceed its target weight, for all constraints or for each (default 0.03, which is 3%)",
       [](Settings& s, Text text) { s.options.imbalances = parse_list(text, ',', parse_real); }},
      {"--targets", "FILE", "Unequal shares, in lines such as '0-3 = 0.1' (METIS's target weights file)",
       [](Settings& s, Text text) { s.in.targets = text; }},
      {"--connected", "", "Every part must be in one piece", [](Settings& s, Text) { s.options.connected = true; }},
  };
}

Flags constraint_flags() {
  return joined(
      balance_flags(),
      Flags{
          {"--max-weight", "W[,W...]",
           "The most that any part may weigh, for all constraints or for each, in place of what the imbalance allows",
           [](Settings& s, Text text) { s.max_weights = parse_list(text, ',', parse_amount); }},
          {"--ceilings", "FILE", "The same with a line for each part; -1 leaves a ceiling to the imbalance",
           [](Settings& s, Text text) { s.in.ceilings = text; }},
          {"--min-weight", "FRACTION", "Every part must weigh at least this fraction of its target",
           [](Settings& s, Text text) {
             s.options.min_weight = parse_real(text);
             if (*s.options.min_weight > 1) refuse_value(text, "a fraction from 0 to 1");
           }},
          {"--fixed", "FILE", "The part that each vertex must be in, or -1 for a free vertex",
           [](Settings& s, Text text) { s.in.fixed = text; }},
          {"--from", "PARTITION", "The part that each vertex starts in, or -1 for a new vertex; shows how much moved",
           [](Settings& s, Text text) { s.in.start = text; }},
          {"--hierarchy", "A:B:...",
           "The machine from the top down, such as 4:8:2 for racks, nodes and ranks; the product is K",
           [](Settings& s, Text text) {
             s.options.hierarchy =
                 parse_list(text, ':', [](auto size) -> std::int64_t { return parse_part_count(size); });
           }},
          {"--distances", "D:D:...", "The cost of crossing each level of the hierarchy (default ...:100:10:1)",
           [](Settings& s, Text text) { s.options.distances = parse_list(text, ':', parse_weight); }},
      });
}

Flags search_flags() {
  return {
      {"--preset", "PRESET", "fast, default or strong: more time buys a smaller cut",
       [](Settings& s, Text text) { s.options.preset = parse_preset(text); }},
      {"--few-neighbours", "", "Give up a little cut so that the busiest part touches fewer others",
       [](Settings& s, Text) { s.options.few_neighbours = true; }},
      {"--objective", "OBJECTIVE", "Minimise the cut (default) or the communication volume: cut or volume",
       [](Settings& s, Text text) {
         s.options.objective =
             parse_choice<kerf_objective>(text, {{"cut", KERF_OBJECTIVE_CUT}, {"volume", KERF_OBJECTIVE_VOLUME}});
       }},
      seed_flag(),
  };
}

Flags partitioner_flags() {
  return joined(search_flags(),
                Flags{{"--migration-cost", "C",
                       "With --from: the units of cut that moving one unit of weight costs; 0 makes moves free (by "
                       "default, moving a tenth of the weight is worth 5% of the cut)",
                       [](Settings& s, Text text) { s.migration_cost = parse_real(text); }},
                      {"--details", "", "Also measure halos, neighbours, pieces and the communication matrix",
                       [](Settings& s, Text) { s.options.detailed = true; }}});
}

Flags device_flags() {
  return {device_flag(),
          threads_flag(),
          {"--memory-budget", "SIZE",
           "The most memory to use on the device, such as 512M or 8G; it never changes the result",
           [](Settings& s, Text text) { s.device.memory_budget = parse_bytes(text); }}};
}

Flags printing_flags() {
  return {{"--json", "", "Print one JSON object in place of the summary", [](Settings& s, Text) { s.json = true; }},
          quiet_flag()};
}

Flags report_flags() {
  return {{"--report", "FILE.html", "Write a self-contained page of charts",
           [](Settings& s, Text text) { s.out.report = text; }},
          {"--coordinates", "FILE", "A line of 'x y [z]' for each vertex, to draw the graph by",
           [](Settings& s, Text text) { s.in.coordinates = text; }}};
}

Flags export_flags() {
  return joined(
      report_flags(),
      Flags{{"--vtk", "FILE.vtk", "Write the graph and its parts for ParaView; needs --coordinates",
             [](Settings& s, Text text) { s.out.vtk = text; }},
            {"--matrix", "FILE", "Write the communication matrix: MatrixMarket if the name ends in .mtx, else CSV",
             [](Settings& s, Text text) { s.out.matrix = text; }},
            {"--subdomains", "PREFIX",
             "Write PREFIX.0, PREFIX.1 and so on: each part in local numbers, with its ghosts and exchange lists",
             [](Settings& s, Text text) { s.out.subdomains = text; }},
            {"--ghost-depth", "N", "The layers of ghosts in those files (default 1)", [](Settings& s, Text text) {
               s.ghost_depth = static_cast<int>(parse_whole(text, 0, kMostGhostLayers));
             }}});
}

}  // namespace kerf::cli
