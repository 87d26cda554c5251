#include "gpmetis/run.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "common/library.hpp"
#include "common/values.hpp"
#include "metis/expectations.hpp"

namespace kerf::gpmetis {
namespace {

constexpr int kGpmetisFailed = 254;

template <class Apply>
void read_environment(const char* name, Apply apply) {
  const char* text = std::getenv(name);
  try {
    if (text != nullptr && *text != '\0') apply(text);
  } catch (const cli::UsageError& error) {
    throw cli::UsageError(fmt::format("{}: {}", name, error.what()));
  }
}

}  // namespace

ContextOptions device_from_environment() {
  ContextOptions device;
  read_environment("KERF_DEVICE", [&](const char* text) { cli::parse_device(text, device); });
  cli::check_device(device);
  return device;
}

kerf_preset preset_from_environment() {
  kerf_preset preset = KERF_PRESET_DEFAULT;
  read_environment("KERF_PRESET", [&](const char* text) { preset = cli::parse_preset(text); });
  return preset;
}

cli::Graph read_metis_graph(const std::string& path) {
  cli::ProgressBar bar(true);
  FileOptions options = cli::for_terminal({}, &bar);
  options.format = "metis";
  return cli::read_graph_file(path, options);
}

Options options_for(const Arguments& arguments, const cli::Graph& graph) {
  Options options;
  options.parts = arguments.parts;
  if (arguments.seed != -1) options.seed = static_cast<std::uint64_t>(arguments.seed);
  options.objective = arguments.minimise_volume ? KERF_OBJECTIVE_VOLUME : KERF_OBJECTIVE_CUT;
  options.imbalances = arguments.imbalances(graph.constraints);
  if (!arguments.tpwgts.empty())
    options.targets = cli::read_by_part(kerf_targets_read, arguments.tpwgts, arguments.parts, graph.constraints);
  options.connected = arguments.contiguous;
  options.few_neighbours = arguments.few_neighbours;
  options.detailed = true;
  options.preset = preset_from_environment();
  return options;
}

MetisPartition partition_like_metis(const Context& context, const cli::Graph& graph, const Options& options) {
  Partition found = cli::partition_with_progress(context, graph.csr, options, true);
  if (metis::put_connectedness_first(context, graph.csr, options, found)) {
    cli::warn("-contig outranks the tolerance, which was raised to connect the parts");
  }
  const bool is_whole = found.result->pieces == found.result->parts - found.result->empty_parts;
  const std::int64_t components = is_whole ? 1 : metis::count_components(context, graph.csr);
  // METIS takes its constraints as goals, so a script written for it expects success.
  if (found.result->feasible == 0) cli::warn(fmt::format("constraint missed: {}", found.result->message));
  if (*found.result->warning != '\0') cli::warn(found.result->warning);
  return {std::move(found), components};
}

int run_metis_program(Program program, const char* usage, int argc, char** argv, void (*run)(const Arguments&)) {
  const cli::Exit exit = cli::run_program([&] {
    const Arguments arguments = parse_arguments(program, argc, argv);
    if (arguments.help) {
      cli::print(usage);
    } else {
      run(arguments);
    }
    return cli::Exit::kDone;
  });
  return exit == cli::Exit::kDone ? 0 : kGpmetisFailed;
}

}  // namespace kerf::gpmetis
