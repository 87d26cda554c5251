// METIS as a baseline for comparisons. It is loaded at run time, so nothing in kerf links it.
#pragma once

#include <cstdint>
#include <iterator>
#include <stdexcept>
#include <vector>

namespace kerf::baseline {

// METIS is not installed, or what is installed would give a false baseline.
class MetisUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// METIS cannot take this input, refused it or crashed on it.
class MetisFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A valid graph in METIS's 32-bit arrays. An empty weight array means that all weights are 1.
struct MetisGraph {
  std::int32_t constraints = 1;
  std::vector<std::int32_t> offsets;
  std::vector<std::int32_t> neighbours;
  std::vector<std::int32_t> edge_weights;
  std::vector<std::int32_t> vertex_weights;  // [vertex * constraints + constraint]
  std::vector<std::int32_t> vertex_sizes;
};

struct MetisOptions {
  std::int32_t parts = 2;
  std::int32_t seed = -1;         // -1 is METIS's default.
  std::vector<double> imbalance;  // One for all constraints, or one each. Empty for 0.03.
  std::vector<double> targets;    // [part * constraints + constraint], at any scale. Empty for equal parts.
  bool minimise_volume = false;
  bool connected = false;
  bool few_neighbours = false;
  bool recursive = false;  // Recursive bisection, which has none of the three options above.
};

struct MetisResult {
  std::vector<std::int32_t> labels;  // In range. METIS's own objective is dropped because it can wrap.
  double seconds = 0;                // Wall time of METIS's function alone.
};

class Metis {
 public:
  // Loads METIS 5.1.0 with 32-bit indices: the library that KERF_METIS_LIBRARY names, else libmetis.so.5.
  // Throws MetisUnavailable.
  Metis();

  // Runs METIS_PartGraphKway or METIS_PartGraphRecursive in a child process, because METIS prints to standard output,
  // swaps signal handlers and crashes on some valid graphs. Throws MetisFailed.
  [[nodiscard]] MetisResult partition(const MetisGraph& graph, const MetisOptions& options) const;

  // The same for METIS_NodeND. The labels are the new positions.
  [[nodiscard]] MetisResult order(const MetisGraph& graph, std::int32_t seed) const;

 private:
  void* part_graph_kway_ = nullptr;
  void* part_graph_recursive_ = nullptr;
  void* node_nd_ = nullptr;
};

[[noreturn]] void refuse_too_wide(const char* what);

// Copies an array of any integer type for a MetisGraph. Throws MetisFailed, with `what` naming the contents.
template <class Range>
std::vector<std::int32_t> narrow_for_metis(const Range& values, const char* what) {
  std::vector<std::int32_t> narrow;
  narrow.reserve(std::size(values));
  for (const auto value : values) {
    narrow.push_back(static_cast<std::int32_t>(value));
    if (narrow.back() != value) refuse_too_wide(what);
  }
  return narrow;
}

}  // namespace kerf::baseline
