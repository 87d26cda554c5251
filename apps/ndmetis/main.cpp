// kerf behind ndmetis's command line.
#include "common/library.hpp"
#include "common/ordering.hpp"
#include "common/output_set.hpp"
#include "gpmetis/printout.hpp"
#include "gpmetis/run.hpp"
#include "io/vertex_files.hpp"

namespace kerf::gpmetis {
namespace {

const char* const kUsage = R"(Usage: kerf-ndmetis [options] graphfile

Orders a METIS graph with kerf and writes graphfile.iperm, as ndmetis does.

  -ufactor=int       A side of a separator may weigh (1 + x/1000) / 2 of its subgraph
  -pfactor=int       Vertices with over x/10 times the mean degree come last
  -nocompress        Do not merge indistinguishable vertices first
  -nseps=int         Search that many times as often for each separator
  -seed=int          The default, -1, is kerf's seed 1
  -nooutput          Write no ordering file
  -help              Print this

Components are always ordered apart, as under -ccorder. These tune METIS's internals;
they are accepted and have no effect:
  -ctype, -iptype, -rtype, -niter, -no2hop, -ondisk, -dbglvl

KERF_DEVICE (auto, cpu, cuda, cuda:N) and KERF_PRESET (fast, default, strong) in the
environment choose the device and the preset.
)";

void run(const Arguments& arguments) {
  const std::string output = arguments.file + ".iperm";
  const ContextOptions device = device_from_environment();
  const kerf_preset preset = preset_from_environment();

  const cli::Stopwatch reading;
  const cli::Graph graph = read_metis_graph(arguments.file);
  if (!arguments.no_output) io::check_writable(output);
  double io_seconds = reading.seconds();
  cli::print(ordering_opening_lines(arguments, graph));

  const kerf_graph pattern = graph.csr;
  metis::OrderingFlags flags = arguments.ordering;
  flags.seed = arguments.seed;
  flags.ufactor = arguments.ufactor.value_or(-1);
  OrderOptions options = metis::order_options_like_metis(pattern, flags);
  options.preset = preset;
  const Context context(device.for_graph(pattern));
  const Ordering found = cli::order_with_progress(context, pattern, options, true);
  const cli::Stopwatch writing;
  cli::OutputSet files;
  if (!arguments.no_output) io::write_partition(files.open(output), found.positions);
  files.commit([&] {
    io_seconds += writing.seconds();
    const cli::Stopwatch reporting;
    cli::print(fill_lines(analyse_ordering(context, pattern, view(found.positions)), graph.vertices));
    cli::print(closing_lines(*found.result, io_seconds, reporting.seconds()));
  });
}

}  // namespace
}  // namespace kerf::gpmetis

int main(int argc, char** argv) {
  using namespace kerf::gpmetis;
  return run_metis_program(Program::kNdmetis, kUsage, argc, argv, run);
}
