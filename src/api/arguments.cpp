#include "api/arguments.hpp"

#include <cstdint>

#include "core/limits.hpp"

namespace kerf {
namespace {

using std::to_string;

static_assert(KERF_MAX_VERTICES == kMaxVertices && KERF_MAX_PARTS == kMaxParts &&
              KERF_MAX_CONSTRAINTS == kMaxConstraints);

constexpr Index kLongestArray = Index{1} << 40U;
constexpr std::size_t kLargestStructure = 4096;

std::size_t element_bytes(int type) { return type == KERF_INT32 || type == KERF_FLOAT32 ? 4 : 8; }

void check_layout(const std::string& name, const kerf_array& array, Index length, bool integers) {
  check_range("the length of " + name, array.length, 0, kLongestArray);
  if (length != kAnyLength && array.length != length) {
    refuse_argument(name + " has " + to_string(array.length) + " elements, but needs " + to_string(length));
  }
  if (array.length == 0) return;
  check_range("the type of " + name, array.type, KERF_INT32, KERF_FLOAT64);
  check_memory("the memory of " + name, array.memory);
  if (integers && array.type > KERF_INT64) refuse_argument(name + " must hold integers");
}

void check_data(const std::string& name, const kerf_array& array) {
  if (array.length == 0) return;
  if (array.data == nullptr) refuse_argument(name + " has a length of " + to_string(array.length) + ", but is NULL");
  if (reinterpret_cast<std::uintptr_t>(array.data) % element_bytes(array.type) != 0) {
    refuse_argument(name + " is not aligned for its type");
  }
}

template <class To, class From>
std::vector<To> copy_of(const kerf_array& array) {
  const auto* data = static_cast<const From*>(array.data);
  return {data, data + array.length};
}

template <class T>
std::vector<T> host_values(const char* name, const kerf_array& array, Index longest) {
  check_layout(name, array, kAnyLength, std::is_integral_v<T>);
  check_data(name, array);
  if (array.length == 0) return {};
  if (array.memory != KERF_MEMORY_HOST) refuse_argument(std::string(name) + " must be in host memory");
  check_range(std::string("the length of ") + name, array.length, 0, longest);
  switch (array.type) {
    case KERF_INT32:
      return copy_of<T, std::int32_t>(array);
    case KERF_INT64:
      return copy_of<T, std::int64_t>(array);
    case KERF_FLOAT32:
      return copy_of<T, float>(array);
    default:
      return copy_of<T, double>(array);
  }
}

}  // namespace

void check_range(const std::string& name, Sum value, Sum least, Sum most) {
  if (value >= least && value <= most) return;
  const std::string range = most == INT64_MAX ? " or more" : " to " + to_string(most);
  refuse_argument(name + " is " + to_string(value) + ", but must be " + to_string(least) + range);
}

void check_memory(const std::string& name, int memory) {
  check_range(name, memory, KERF_MEMORY_HOST, KERF_MEMORY_DEVICE);
}

void check_integers(const char* name, const kerf_array& array, Index length) {
  check_layout(name, array, length, true);
  check_data(name, array);
}

void check_integers(const char* name, const kerf_output& output, Index length) {
  check_integers(name, kerf_array{output.data, output.length, output.type, output.memory}, length);
}

void check_optional_integers(const char* name, const kerf_array& array, Index length) {
  if (array.length != 0) check_integers(name, array, length);
}

std::size_t bytes_in(const kerf_array& array) { return array.length * element_bytes(array.type); }

std::vector<Sum> host_integers(const char* name, const kerf_array& array, Index longest) {
  return host_values<Sum>(name, array, longest);
}

std::vector<double> host_numbers(const char* name, const kerf_array& array, Index longest) {
  return host_values<double>(name, array, longest);
}

void check_host_output(const char* name, const kerf_output& output, Index length) {
  check_integers(name, output, length);
  if (output.length > 0 && output.memory != KERF_MEMORY_HOST)
    refuse_argument(std::string(name) + " must be in host memory");
}

void write_host_output(const kerf_output& output, const std::vector<std::int32_t>& values) {
  if (output.type == KERF_INT32) {
    std::ranges::copy(values, static_cast<std::int32_t*>(output.data));
  } else {
    std::ranges::copy(values, static_cast<std::int64_t*>(output.data));
  }
}

void check_sized(const char* name, const void* given, std::size_t known_size) {
  check_not_null(name, given);
  const std::size_t size = *static_cast<const std::size_t*>(given);
  if (size == 0 || size % sizeof size != 0 || size > kLargestStructure) {
    refuse_argument(std::string(name) + " has a struct_size of " + to_string(size) +
                    ": start it with its _init function");
  }
  const auto* bytes = static_cast<const unsigned char*>(given);
  if (std::any_of(bytes + std::min(size, known_size), bytes + size, [](unsigned char byte) { return byte != 0; })) {
    refuse_argument(std::string(name) + " sets a field that kerf " + kerf_version() + " does not have");
  }
}

JobSize size_of(const kerf_graph& graph, std::initializer_list<int> memories, JobKind kind) {
  for (const kerf_array& array :
       {graph.offsets, graph.sources, graph.neighbours, graph.edge_weights, graph.vertex_weights, graph.vertex_sizes}) {
    if (array.length > 0 && array.memory != KERF_MEMORY_HOST) return {};
  }
  if (std::ranges::count(memories, KERF_MEMORY_DEVICE) > 0) return {};
  return {std::max<Index>(graph.vertices + graph.neighbours.length, 1), kind};
}

kerf_context_options read_context_options(const kerf_context_options* given) {
  return read_sized_or_default("options", given, kerf_context_options_init);
}

kerf_options read_options(const kerf_options* given) { return read_sized("options", given, kerf_options_init); }

kerf_graph read_graph_argument(const kerf_graph* given, bool needs_data) {
  const kerf_graph graph = read_sized("graph", given, kerf_graph_init);
  check_range("vertices", graph.vertices, 0, kMaxVertices);
  check_range("constraints", graph.constraints, 1, kMaxConstraints);
  check_range("first_index", graph.first_index, 0, 1);
  check_range("repeats", graph.repeats, KERF_REPEATS_ADD, KERF_REPEATS_HEAVIEST);
  if (graph.offsets.length != 0 && graph.sources.length != 0) refuse_argument("give offsets or sources, not both");
  if (graph.offsets.length == 0 && graph.sources.length == 0 && graph.neighbours.length != 0) {
    refuse_argument("neighbours needs offsets or sources");
  }
  if (graph.constraints > 1 && graph.vertices > 0 && graph.vertex_weights.length == 0) {
    refuse_argument("constraints is " + to_string(graph.constraints) + ", but vertex_weights is absent");
  }
  const auto check = [&](const char* name, const kerf_array& array, Index length) {
    if (array.length != 0) check_layout(name, array, length, true);
    if (needs_data) check_data(name, array);
  };
  check("offsets", graph.offsets, graph.vertices + 1);
  check("neighbours", graph.neighbours, kAnyLength);
  check("sources", graph.sources, graph.neighbours.length);
  check("edge_weights", graph.edge_weights, graph.neighbours.length);
  check("vertex_weights", graph.vertex_weights, graph.vertices * graph.constraints);
  check("vertex_sizes", graph.vertex_sizes, graph.vertices);
  return graph;
}

}  // namespace kerf
