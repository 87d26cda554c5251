// The work behind kerf_partition, kerf_evaluate, kerf_check and kerf_graph_build, once per back end.
#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "api/arguments.hpp"
#include "api/call.hpp"
#include "api/made_graph.hpp"
#include "api/settings.hpp"
#include "partition/measures.hpp"

namespace kerf {

// Measures a stretch of a call.
class PhaseClock {
 public:
  explicit PhaseClock(Device& device) : device_(device), before_(device.counters_with_traffic()) {}
  [[nodiscard]] PhaseStatistics read() const;

 private:
  Device& device_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Counters before_;
};

struct PartitionJob {
  kerf_graph graph;
  kerf_options options;
  std::optional<kerf_array> given;  // Labels to evaluate. Without them, the engine fills `labels`.
  kerf_output labels;

  [[nodiscard]] JobSize size() const {
    return size_of(graph, {given ? given->memory : labels.memory, options.fixed.memory, options.start.memory});
  }
};

struct PartitionOutcome {
  Settings settings;
  GraphFacts facts;
  Measures measures;
  Statistics statistics;
  PhaseStatistics ingest;
  PhaseStatistics total;
  bool wide = false;
  bool has_start = false;
};

struct CleaningOutcome {
  GraphFacts facts;
  std::unique_ptr<MadeGraph> graph;
};

}  // namespace kerf

KERF_DECLARE_FOR_BACKENDS(PartitionOutcome run_partition_job(Call& call, const PartitionJob& job))
// Makes a graph only if given the memory for it.
KERF_DECLARE_FOR_BACKENDS(CleaningOutcome run_cleaning_job(Call& call, const kerf_graph& graph,
                                                           std::optional<int> memory))
