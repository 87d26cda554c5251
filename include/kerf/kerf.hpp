// kerf's C++17 API: ownership and exceptions over kerf.h, which documents every field.
#pragma once

#include <kerf/kerf.h>

#include <cstdint>
#include <exception>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace kerf {
inline namespace v1 {

class Error : public std::runtime_error {
 public:
  Error(kerf_status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] kerf_status status() const { return status_; }

 private:
  kerf_status status_;
};

// A missed constraint is no error: the result reports it.
inline void throw_if_failed(kerf_status status) {
  if (status != KERF_OK && status != KERF_INFEASIBLE) throw Error(status, kerf_message());
}

template <class T>
constexpr kerf_type type_of() {
  static_assert(std::is_signed_v<T> && (sizeof(T) == 4 || sizeof(T) == 8), "kerf takes signed 32- and 64-bit numbers");
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? KERF_FLOAT32 : KERF_FLOAT64;
  return sizeof(T) == 4 ? KERF_INT32 : KERF_INT64;
}

// Views of a pointer and a length, or of a contiguous container in host memory. They own nothing.
template <class T>
kerf_array view(const T* data, std::int64_t length, kerf_memory memory = KERF_MEMORY_HOST) {
  return kerf_make_array(data, length, type_of<T>(), memory);
}

template <class Container>
kerf_array view(const Container& values) {
  return view(std::data(values), static_cast<std::int64_t>(std::size(values)));
}

template <class T>
kerf_output output(T* data, std::int64_t length, kerf_memory memory = KERF_MEMORY_HOST) {
  return kerf_make_output(data, length, type_of<T>(), memory);
}

template <class Container>
kerf_output output(Container& values) {
  return output(std::data(values), static_cast<std::int64_t>(std::size(values)));
}

struct GraphView : kerf_graph {
  GraphView() : kerf_graph() { kerf_graph_init(this); }

  static GraphView csr(kerf_array row_offsets, kerf_array row_entries) {
    GraphView graph;
    graph.vertices = row_offsets.length - 1;
    graph.offsets = row_offsets;
    graph.neighbours = row_entries;
    return graph;
  }

  // Takes each edge in either direction or in both.
  static GraphView edges(std::int64_t vertex_count, kerf_array tails, kerf_array heads) {
    GraphView graph;
    graph.vertices = vertex_count;
    graph.sources = tails;
    graph.neighbours = heads;
    graph.symmetrize = 1;
    return graph;
  }
};

struct ContextOptions : kerf_context_options {
  ContextOptions() : kerf_context_options() { kerf_context_options_init(this); }

  // For a context that serves this graph alone.
  [[nodiscard]] ContextOptions for_graph(const kerf_graph& graph) const {
    ContextOptions fitted = *this;
    fitted.expected_size = graph.vertices + graph.neighbours.length;
    return fitted;
  }
};

struct GraphInfo : kerf_graph_info {
  GraphInfo() : kerf_graph_info() { kerf_graph_info_init(this); }
};

struct Options {
  std::int64_t parts = 0;
  std::uint64_t seed = 1;
  kerf_preset preset = KERF_PRESET_DEFAULT;
  kerf_objective objective = KERF_OBJECTIVE_CUT;
  double imbalance = 0.03;
  std::vector<double> imbalances;
  std::vector<double> targets;
  std::vector<std::int64_t> ceilings;
  std::optional<double> min_weight;
  bool connected = false;
  bool detailed = false;
  kerf_array fixed{};
  kerf_array start{};
  double migration_cost = KERF_AUTOMATIC_MIGRATION_COST;
  std::vector<std::int64_t> hierarchy;
  std::vector<std::int64_t> distances;
  // Returning false cancels. An exception cancels too, and reaches the caller.
  std::function<bool(const char* phase, double fraction)> progress;
  bool few_neighbours = false;
  std::vector<double> weight_scales;
};

// Options as the C API takes them. They point into `options`.
class COptions : public kerf_options {
 public:
  explicit COptions(const Options& options) : kerf_options(), callback_(options.progress) {
    kerf_options_init(this);
    parts = options.parts;
    seed = options.seed;
    preset = options.preset;
    objective = options.objective;
    imbalance = options.imbalance;
    imbalances = view(options.imbalances);
    targets = view(options.targets);
    ceilings = view(options.ceilings);
    min_weight = options.min_weight.value_or(min_weight);
    connected = options.connected ? 1 : 0;
    detailed = options.detailed ? 1 : 0;
    fixed = options.fixed;
    start = options.start;
    migration_cost = options.migration_cost;
    hierarchy = view(options.hierarchy);
    distances = view(options.distances);
    progress = callback_ ? &report : nullptr;
    progress_user = this;
    few_neighbours = options.few_neighbours ? 1 : 0;
    weight_scales = view(options.weight_scales);
  }
  COptions(const COptions&) = delete;
  COptions& operator=(const COptions&) = delete;
  ~COptions() = default;

  // Throws what the progress callback threw, or else the status.
  void finish(kerf_status status) const {
    if (thrown_) std::rethrow_exception(thrown_);
    throw_if_failed(status);
  }

 private:
  static int report(const char* phase, double fraction, void* user) noexcept {
    auto& self = *static_cast<COptions*>(user);
    try {
      return self.callback_(phase, fraction) ? 0 : 1;
    } catch (...) {
      self.thrown_ = std::current_exception();
      return 1;
    }
  }

  const std::function<bool(const char*, double)>& callback_;
  std::exception_ptr thrown_;
};

using Result = std::shared_ptr<const kerf_result>;
using BuiltGraph = std::shared_ptr<const kerf_graph>;

struct Partition {
  std::vector<std::int32_t> labels;
  Result result;
};

class Context {
 public:
  explicit Context(const kerf_context_options& options = ContextOptions()) {
    kerf_context* context = nullptr;
    throw_if_failed(kerf_context_create(&options, &context));
    context_.reset(context, kerf_context_destroy);
  }

  [[nodiscard]] kerf_context* get() const { return context_.get(); }
  [[nodiscard]] std::string device() const { return kerf_context_device(get()); }
  [[nodiscard]] std::string device_reason() const { return kerf_context_device_reason(get()); }
  void trim() const { kerf_context_trim(get()); }

  [[nodiscard]] Result partition(const kerf_graph& graph, const Options& options, kerf_output labels) const {
    COptions converted(options);
    kerf_result* result = nullptr;
    converted.finish(kerf_partition(get(), &graph, &converted, labels, &result));
    return {result, kerf_result_free};
  }

  [[nodiscard]] Partition partition(const kerf_graph& graph, const Options& options) const {
    // The library refuses a count that no label array could match.
    std::vector<std::int32_t> labels(graph.vertices < 0 || graph.vertices > INT32_MAX ? 0 : graph.vertices);
    Result result = partition(graph, options, output(labels));
    return {std::move(labels), std::move(result)};
  }

  [[nodiscard]] Result evaluate(const kerf_graph& graph, kerf_array labels, const Options& options = {}) const {
    COptions converted(options);
    kerf_result* result = nullptr;
    converted.finish(kerf_evaluate(get(), &graph, &converted, labels, &result));
    return {result, kerf_result_free};
  }

  [[nodiscard]] std::int64_t estimate_memory(const kerf_graph& graph, const Options& options) const {
    COptions converted(options);
    std::int64_t bytes = 0;
    converted.finish(kerf_estimate_memory(get(), &graph, &converted, &bytes));
    return bytes;
  }

  [[nodiscard]] std::int64_t estimate_typical_memory(const kerf_graph& graph, const Options& options) const {
    COptions converted(options);
    std::int64_t bytes = 0;
    converted.finish(kerf_estimate_typical_memory(get(), &graph, &converted, &bytes));
    return bytes;
  }

  GraphInfo check(const kerf_graph& graph) const {  // NOLINT(modernize-use-nodiscard): also called just to throw.
    GraphInfo info;
    throw_if_failed(kerf_check(get(), &graph, &info));
    return info;
  }

  [[nodiscard]] BuiltGraph build(const kerf_graph& graph, kerf_memory memory = KERF_MEMORY_HOST,
                                 kerf_graph_info* info = nullptr) const {
    kerf_graph* built = nullptr;
    throw_if_failed(kerf_graph_build(get(), &graph, memory, &built, info));
    return {built, kerf_graph_free};
  }

 private:
  std::shared_ptr<kerf_context> context_;
};

}  // namespace v1
}  // namespace kerf
