// The command lines of gpmetis, mpmetis and ndmetis.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/mesh_graph.hpp"
#include "metis/expectations.hpp"

namespace kerf::gpmetis {

enum class Program { kGpmetis, kMpmetis, kNdmetis };

struct Arguments {
  bool help = false;
  std::string file;
  std::int32_t parts = 0;
  bool recursive = false;
  bool minimise_volume = false;
  bool contiguous = false;
  bool few_neighbours = false;
  bool no_output = false;
  std::int64_t seed = -1;
  std::optional<std::int64_t> ufactor;
  std::vector<double> ubvec;
  std::string tpwgts;
  cli::MeshGraphKind mesh_graph;
  const char* mesh_format = nullptr;
  metis::OrderingFlags ordering;  // Without the seed and the ufactor.

  // What gpmetis would allow for each constraint. Throws cli::UsageError.
  [[nodiscard]] std::vector<double> imbalances(int constraints) const;
};

// Throws cli::UsageError.
Arguments parse_arguments(Program program, int argc, char** argv);

}  // namespace kerf::gpmetis
