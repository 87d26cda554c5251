// kerf behind gpmetis's command line.
#include <fmt/core.h>

#include "common/library.hpp"
#include "common/output_set.hpp"
#include "gpmetis/printout.hpp"
#include "gpmetis/run.hpp"
#include "io/vertex_files.hpp"

namespace kerf::gpmetis {
namespace {

const char* const kUsage = R"(Usage: kerf-gpmetis [options] graphfile nparts

Partitions a METIS graph with kerf and writes graphfile.part.nparts, as gpmetis does.

  -ufactor=int       A part may weigh 1 + x/1000 times its target (default 30)
  -ubvec="r r ..."   That ratio for each constraint, such as 1.05; overrides -ufactor
  -tpwgts=file       Unequal target weights
  -objtype=cut|vol   Minimise the cut or the communication volume
  -contig            Keep each part in one piece, even at the cost of balance
  -ptype=kway|rb     rb sets the default -ufactor to 1, or to 10 with several constraints
  -seed=int          The default, -1, is kerf's seed 1
  -nooutput          Write no partition file
  -minconn           Lower the largest number of neighbouring parts
  -help              Print this

These tune METIS's internals; they are accepted and have no effect:
  -ctype, -iptype, -niter, -ncuts, -niparts, -no2hop, -ondisk, -dropedges, -dbglvl

KERF_DEVICE (auto, cpu, cuda, cuda:N) and KERF_PRESET (fast, default, strong) in the
environment choose the device and the preset.

Example:
  KERF_PRESET=strong kerf-gpmetis -ufactor=10 -contig mesh.graph 64
)";

void run(const Arguments& arguments) {
  const std::string output = fmt::format("{}.part.{}", arguments.file, arguments.parts);
  const ContextOptions device = device_from_environment();

  const cli::Stopwatch reading;
  const cli::Graph graph = read_metis_graph(arguments.file);
  const Options options = options_for(arguments, graph);
  if (!arguments.no_output) io::check_writable(output);
  double io_seconds = reading.seconds();
  cli::print(opening_lines(arguments, graph, options));

  const Context context(device.for_graph(graph.csr));
  const MetisPartition found = partition_like_metis(context, graph, options);
  const cli::Stopwatch writing;
  cli::OutputSet files;
  if (!arguments.no_output) io::write_partition(files.open(output), found.partition.labels);
  files.commit([&] {
    const kerf_result& result = *found.partition.result;
    io_seconds += writing.seconds();
    const cli::Stopwatch reporting;
    cli::print(quality_lines(graph, result, found.components));
    cli::print(closing_lines(result, io_seconds, reporting.seconds()));
  });
}

}  // namespace
}  // namespace kerf::gpmetis

int main(int argc, char** argv) {
  using namespace kerf::gpmetis;
  return run_metis_program(Program::kGpmetis, kUsage, argc, argv, run);
}
