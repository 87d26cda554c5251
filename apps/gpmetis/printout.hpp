// The lines that gpmetis, mpmetis and ndmetis print, spaced as scripts expect them.
#pragma once

#include <kerf/order.hpp>
#include <string>

#include "common/files.hpp"
#include "gpmetis/arguments.hpp"

namespace kerf::gpmetis {

std::string opening_lines(const Arguments& arguments, const cli::Graph& graph, const Options& options);
std::string opening_lines(const Arguments& arguments, const cli::Mesh& mesh, const Options& options);
// The result has details. `components` counts the connected components of the whole graph.
std::string quality_lines(const cli::Graph& graph, const kerf_result& result, std::int64_t components);
std::string closing_lines(const kerf_result& result, double io_seconds, double reporting_seconds);

std::string ordering_opening_lines(const Arguments& arguments, const cli::Graph& graph);
std::string fill_lines(const kerf_factor& factor, std::int64_t vertices);
std::string closing_lines(const kerf_ordering& result, double io_seconds, double reporting_seconds);

}  // namespace kerf::gpmetis
