// A self-contained HTML page about orderings. Its size does not grow with the matrix.
#pragma once

#include <kerf/order.h>

#include <span>
#include <string>
#include <vector>

#include "common/files.hpp"
#include "common/text.hpp"

namespace kerf::report {

struct NamedOrdering {
  std::string name;
  std::span<const Vertex> positions;
};

// Draws the matrix as it was given, and under each ordering.
std::string ordering_page(const std::string& title, const cli::Facts& facts, const cli::Table& trials,
                          const cli::Graph& graph, const std::vector<NamedOrdering>& orderings);

}  // namespace kerf::report
