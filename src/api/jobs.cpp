#include "api/jobs.hpp"

#include "api/partition_job.hpp"
#include "api/publish.hpp"
#include "core/limits.hpp"
#include "drivers/partition.hpp"
#include "partition/measure.hpp"

KERF_DECLARE_FOR_WIDTHS(void finish_partition_job(Call& call, const PartitionJob& job, LoadedLabels loaded,
                                                  InspectedGraph graph, const PhaseClock& clock,
                                                  PartitionOutcome& outcome))
KERF_DECLARE_FOR_WIDTHS(CleaningOutcome finish_cleaning_job(Call& call, InspectedGraph inspected,
                                                            std::optional<int> memory))

namespace kerf::KERF_FLAVOUR {

void weigh_by_count(Executor& exec, OwnedGraph& graph) {
  const int constraints = graph.view.constraints;
  graph.vertex_weights = Buffer<Weight>(exec, constraints == 1 ? 0 : graph.view.vertex_weights.size());
  const auto weights = graph.vertex_weights.span();
  graph.view.vertex_weights = weights;
  if (weights.empty()) return;
  exec.for_each("weigh by count", weights.size(), [=] KERF_DEVICE(Index i) { weights[i] = i % constraints == 0; });
}

Buffer<Part> partition_and_measure(Executor& exec, const PartitionJob& job, const LoadedLabels& loaded,
                                   CleanGraph& cleaned, const PhaseClock& clock, PartitionOutcome& outcome) {
  const Request& request = outcome.settings.request;
  const Graph& graph = cleaned.graph.view;
  outcome.facts = cleaned.facts;
  outcome.has_start = !loaded.start.view.empty();
  fit_to_graph(outcome.settings, cleaned.facts);
  if (outcome.settings.counts_vertices) weigh_by_count(exec, cleaned.graph);
  outcome.ingest = clock.read();

  Partitioned subject{
      graph, request.parts, loaded.given.view, cleaned.sizes.view, loaded.fixed.view, loaded.start.view};
  Buffer<Part> labels(exec, job.given || graph.all_vertices() == 0 ? 0 : graph.slots());
  if (!labels.empty()) {
    outcome.statistics = partition(exec, graph, {subject.fixed, subject.start, subject.sizes}, request, labels);
    subject.labels = labels.span();
  }

  const ProfileRange range(exec, "measure");
  const bool detailed = job.options.detailed != 0;
  outcome.measures = measure(exec, subject);
  if (request.connected || (detailed && !graph.is_distributed())) measure_pieces(exec, subject, outcome.measures);
  if (detailed || !request.hierarchy.empty()) measure_links(exec, subject, outcome.measures);
  report_progress(request, "done", 1);
  return labels;
}

void finish_partition_job(Call& call, const PartitionJob& job, LoadedLabels loaded, InspectedGraph graph,
                          const PhaseClock& clock, PartitionOutcome& outcome) {
  CleanGraph cleaned = clean(executor_of(call), std::move(graph));
  const Buffer<Part> labels = partition_and_measure(executor_of(call), job, loaded, cleaned, clock, outcome);
  if (!job.given) write_array(call, "labels", job.labels, {.bits32 = labels.span()});
}

CleaningOutcome finish_cleaning_job(Call& call, InspectedGraph inspected, std::optional<int> memory) {
  const CleanGraph cleaned = clean(executor_of(call), std::move(inspected));
  return {cleaned.facts, memory ? publish_graph(call, cleaned.graph.view, *memory, cleaned.sizes.view) : nullptr};
}

}  // namespace kerf::KERF_FLAVOUR

#if !KERF_WIDE  // The choice of width is compiled once per back end.
namespace kerf::KERF_BACKEND {

PartitionOutcome run_partition_job(Call& call, const PartitionJob& job) {
  const PhaseClock clock(call.device());
  kerf_options options = job.options;
  Labels given;
  if (job.given && options.parts == 0) {
    given = read_labels(call, "labels", *job.given, 0, kMaxParts);
    options.parts = greater(given.largest + 1, 1);
  }
  PartitionOutcome outcome{read_settings(options, job.graph)};
  const Part parts = outcome.settings.request.parts;
  report_progress(outcome.settings.request, "ingest", 0);
  if (job.given && job.options.parts != 0) given = read_labels(call, "labels", *job.given, 0, parts);
  LoadedLabels loaded{std::move(given.parts), read_labels(call, "fixed", options.fixed, kNone, parts).parts,
                      read_labels(call, "start", options.start, kNone, parts).parts};
  InspectedGraph graph = read_graph(call, job.graph);
  outcome.wide = graph.needs_wide;
  KERF_ON_WIDTH(outcome.wide, finish_partition_job(call, job, std::move(loaded), std::move(graph), clock, outcome));
  outcome.total = clock.read();
  return outcome;
}

CleaningOutcome run_cleaning_job(Call& call, const kerf_graph& graph, std::optional<int> memory) {
  InspectedGraph inspected = read_graph(call, graph);
  const bool is_wide = inspected.needs_wide;
  return KERF_ON_WIDTH(is_wide, finish_cleaning_job(call, std::move(inspected), memory));
}

}  // namespace kerf::KERF_BACKEND
#endif
