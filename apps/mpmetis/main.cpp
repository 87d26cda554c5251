// kerf behind mpmetis's command line.
#include <fmt/core.h>

#include "common/library.hpp"
#include "common/output_set.hpp"
#include "gpmetis/printout.hpp"
#include "gpmetis/run.hpp"
#include "io/vertex_files.hpp"

namespace kerf::gpmetis {
namespace {

const char* const kMeshUsage = R"(Usage: kerf-mpmetis [options] meshfile nparts

Partitions a METIS or Gmsh mesh with kerf and writes meshfile.epart.nparts and
meshfile.npart.nparts, as mpmetis does.

  -gtype=dual|nodal  Partition the elements (default) or the nodes
  -ncommon=int       The nodes that neighbouring elements share (default 1; a face for Gmsh)
  -ufactor=int       A part may weigh 1 + x/1000 times its target (default 30)
  -tpwgts=file       Unequal target weights
  -objtype=cut|vol   Minimise the cut or the communication volume
  -contig            Keep each part in one piece, even at the cost of balance
  -ptype=kway|rb     rb sets the default -ufactor to 1
  -seed=int          The default, -1, is kerf's seed 1
  -nooutput          Write no partition files
  -minconn           As in kerf-gpmetis
  -format=metis|metis4  Which header the file has, where it could be either
  -help              Print this

These tune METIS's internals; they are accepted and have no effect:
  -ctype, -iptype, -niter, -ncuts, -dbglvl

KERF_DEVICE (auto, cpu, cuda, cuda:N) and KERF_PRESET (fast, default, strong) in the
environment choose the device and the preset.

Example:
  kerf-mpmetis -ncommon=3 -contig box.mesh 64
)";

cli::Mesh read_mesh_operand(const Arguments& arguments) {
  cli::ProgressBar bar(true);
  FileOptions options = cli::for_terminal({}, &bar);
  options.format = arguments.mesh_format;
  return cli::read_mesh_file(arguments.file, options);
}

void run_on_mesh(const Arguments& arguments) {
  const std::string of_elements = fmt::format("{}.epart.{}", arguments.file, arguments.parts);
  const std::string of_nodes = fmt::format("{}.npart.{}", arguments.file, arguments.parts);
  const Context context(device_from_environment());

  const cli::Stopwatch reading;
  const cli::Mesh mesh = read_mesh_operand(arguments);
  if (!arguments.no_output) {
    if (io::share_destination(of_elements, of_nodes)) {
      throw cli::UsageError(fmt::format("{} and {} are one file", of_elements, of_nodes));
    }
    io::check_writable(of_elements);
    io::check_writable(of_nodes);
  }
  double io_seconds = reading.seconds();
  const cli::Graph graph = cli::graph_of_mesh(context, mesh, arguments.mesh_graph);
  const Options options = options_for(arguments, graph);
  cli::print(opening_lines(arguments, mesh, options));

  const Partition found = partition_like_metis(context, graph, options).partition;
  cli::MeshLabels labels;
  if (!arguments.no_output) labels = cli::label_mesh(context, mesh, arguments.mesh_graph.kind, found);
  const cli::Stopwatch writing;
  cli::OutputSet files;
  if (!arguments.no_output) {
    io::write_partition(files.open(of_elements), labels.elements);
    io::write_partition(files.open(of_nodes), labels.nodes);
  }
  files.commit([&] {
    io_seconds += writing.seconds();
    const cli::Stopwatch reporting;
    const kerf_result& result = *found.result;
    cli::print(arguments.minimise_volume ? fmt::format(" - Volume: {}.\n\n\n", result.volume)
                                         : fmt::format(" - Edgecut: {}.\n\n\n", result.cut));
    cli::print(closing_lines(result, io_seconds, reporting.seconds()));
  });
}

}  // namespace
}  // namespace kerf::gpmetis

int main(int argc, char** argv) {
  using namespace kerf::gpmetis;
  return run_metis_program(Program::kMpmetis, kMeshUsage, argc, argv, run_on_mesh);
}
