// What the programs with METIS's flags do alike.
#pragma once

#include <kerf/kerf.hpp>

#include "common/files.hpp"
#include "gpmetis/arguments.hpp"

namespace kerf::gpmetis {

ContextOptions device_from_environment();
kerf_preset preset_from_environment();
cli::Graph read_metis_graph(const std::string& path);
Options options_for(const Arguments& arguments, const cli::Graph& graph);

struct MetisPartition {
  Partition partition;
  std::int64_t components = 1;  // Of the whole graph; counted only if a part is in pieces.
};

// Warns of a missed constraint.
MetisPartition partition_like_metis(const Context& context, const cli::Graph& graph, const Options& options);

// Returns the exit code.
int run_metis_program(Program program, const char* usage, int argc, char** argv, void (*run)(const Arguments&));

}  // namespace kerf::gpmetis
