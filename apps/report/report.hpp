// Self-contained HTML pages about partitions. Their size does not grow with the graph or the number of parts.
#pragma once

#include <kerf/kerf.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/comparison.hpp"
#include "common/files.hpp"

namespace kerf::report {

// A partition to show.
struct Subject {
  std::string name;
  const cli::Graph& graph;
  std::span<const Part> labels;
  const kerf_result& result;  // A page needs its details.
  const cli::Amounts& amounts;
  const std::optional<cli::Coordinates>& coordinates;
  std::optional<double> read_seconds;  // Set if the result comes from a run and not from an evaluation.
};

std::string partition_page(const Subject& subject);

// `subjects` and `run` are of the comparison's first trial.
std::string comparison_page(const std::string& graph_name, const cli::Comparison& comparison, const kerf_result& run,
                            const std::vector<Subject>& subjects);

}  // namespace kerf::report
