// Writes what the flags ask for.
#pragma once

#include <string>
#include <string_view>

#include "cli/input.hpp"
#include "cli/json.hpp"
#include "common/output_set.hpp"
#include "common/program.hpp"
#include "report/report.hpp"

namespace kerf::cli {

void write_labels(io::OutputFile& file, std::span<const Part> labels, io::PartitionFormat format, const Graph& graph,
                  io::Labels kind);

// The files of --report, --vtk and --matrix.
void write_exports(const Settings& settings, const report::Subject& subject, OutputSet& files);

// Those of --subdomains and, for a mesh, of its two partitions, --vtu and --openfoam. Returns a mesh's measures.
std::optional<MeshStatistics> write_parts(const Settings& settings, const Context& context, const Input& input,
                                          const Partition& partition, OutputSet& files);

// Nothing for a graph.
Facts mesh_facts(const std::optional<MeshStatistics>& mesh);

// If an output is named for it.
void write_graph(const Settings& settings, const Graph& graph, OutputSet& files);

// On standard output unless a file goes there; nowhere under --quiet.
void print_summary(const Settings& settings, std::string_view text);

// Names a missed constraint, or a part below the default floor, on standard error.
Exit verdict(const kerf_result& result);

// The end of a command whose result is a graph.
Exit conclude_with_graph(const Settings& settings, const Graph& graph, OutputSet& files);
// The end of a command that ran the partitioner: the summary or JSON, putting the files in place, and the verdict.
Exit conclude_run(const Settings& settings, const Amounts& amounts, double read_seconds,
                  const std::optional<MeshStatistics>& mesh, OutputSet& files);

}  // namespace kerf::cli
