// The figures of a page, each with its caption, as HTML.
#pragma once

#include <optional>
#include <string>

#include "report/report.hpp"

namespace kerf::report {

// One chart per constraint.
std::string weight_figures(const cli::Amounts& amounts);
std::string matrix_figure(const kerf_result& result);
std::string message_size_figure(const kerf_result& result);
std::string hierarchy_figure(const cli::Amounts& amounts);
std::string phase_figure(const kerf_result& result, std::optional<double> read_seconds);
std::string level_figure(const kerf_result& result, double edge_scale);
// The subject has coordinates.
std::string graph_figure(const Subject& subject);

}  // namespace kerf::report
