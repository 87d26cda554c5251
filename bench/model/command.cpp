// kerf-bench model: what a run would cost a GPU.
#include <cinttypes>
#include <cstdio>
#include <kerf/order.hpp>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <tuple>

#include "api/arguments.hpp"
#include "api/session.hpp"
#include "bench.hpp"
#include "exec/cpu/executor.hpp"
#include "model/cost_model.hpp"
#include "task.hpp"

namespace kerf::bench {
namespace {

using model::Cost;
using model::CostModel;

nlohmann::ordered_json figures_of(const Cost& cost) {
  return {{"milliseconds", cost.microseconds / 1000},
          {"critical_barriers", cost.barriers},
          {"serial_moves", cost.serial_moves},
          {"items", cost.items},
          {"launches", cost.launches},
          {"host_waits", cost.host_waits}};
}

// The arrays go to the device, and a label or a position for each vertex comes back.
double transfer_milliseconds(const kerf_graph& graph) {
  auto bytes = static_cast<std::size_t>(graph.vertices) * sizeof(Part);
  for (const kerf_array& array : {graph.offsets, graph.neighbours, graph.edge_weights, graph.vertex_weights}) {
    bytes += bytes_in(array);
  }
  return static_cast<double>(bytes) / model::Prices().transferred_bytes_per_microsecond / 1000;
}

void print_model_json(const CostModel& costs, const kerf_graph& graph) {
  nlohmann::ordered_json report = figures_of(costs.total());
  report["transfer_milliseconds"] = transfer_milliseconds(graph);
  for (const auto& [phase, kernels] : costs.phases()) {
    auto& figures = report["phases"][phase] = figures_of(CostModel::total(kernels));
    for (const auto& [kernel, cost] : kernels) figures["kernels"][kernel] = figures_of(cost);
  }
  std::puts(report.dump().c_str());
}

void print_model_table(const CostModel& costs, const kerf_graph& graph) {
  const auto print = [](const std::string& name, const Cost& cost) {
    std::printf("%-28s %9.3f %9" PRId64 " %9" PRId64 " %12" PRId64 " %9" PRId64 " %6" PRId64 "\n", name.c_str(),
                cost.microseconds / 1000, cost.barriers, cost.serial_moves, cost.items, cost.launches, cost.host_waits);
  };
  std::puts("A model of an H100, and no measurement.");
  std::printf("%-28s %9s %9s %9s %12s %9s %6s\n", "", "ms", "barriers", "FM moves", "items", "launches", "waits");
  for (const auto& [phase, kernels] : costs.phases()) {
    print(phase, CostModel::total(kernels));
    for (const auto& [kernel, cost] : kernels) print("  " + kernel, cost);
  }
  print("total", costs.total());
  std::printf("Arrays in host memory add %.3f ms.\n", transfer_milliseconds(graph));
}

}  // namespace

void model_run(const Settings& settings) {
  if (settings.parts.size() != 1 || settings.tools.size() != 1) {
    throw std::invalid_argument("`model` takes one number of parts and one preset");
  }
  const kerf_preset preset = parse_preset(settings.tools[0]);
  const BuiltGraph graph = load(settings.operands[0]);
  Task task(settings, *graph, settings.parts[0]);
  task.options.preset = preset;

  CostModel costs;
  const Context context = open_context(KERF_DEVICE_CPU, 1);
  run_on_device(context.get(), [&](Call& call) { static_cast<cpu::Executor&>(call.device()).set_tracer(&costs); });
  if (settings.ordering) {
    OrderOptions options;
    options.preset = preset;
    std::ignore = order(context, task.graph, options);
  } else {
    std::ignore = context.partition(task.graph, task.options);
  }
  (settings.json ? print_model_json : print_model_table)(costs, task.graph);
}

}  // namespace kerf::bench
