// From dictionaries that python/kerf fills to the C API's structures. Their keys are the structures' fields.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <chrono>
#include <kerf/kerf.hpp>
#include <kerf/mesh.hpp>
#include <vector>

namespace kerf::python {

namespace nb = nanobind;

// Reads a dictionary, and keeps its arrays alive.
class Fields {
 public:
  explicit Fields(nb::dict values) : values_(std::move(values)) {}

  // None if it is missing.
  nb::object object(const char* name) { return values_.get(name, nb::none()); }

  // Leaves the default where the value is missing or None.
  template <class T>
  void read(const char* name, T& field) {
    const nb::object value = object(name);
    if (!value.is_none()) convert(value, field);
  }

  kerf_output output(const char* name) {
    kerf_array array{};
    read(name, array);
    return {const_cast<void*>(array.data), array.length, array.type, array.memory};
  }

 private:
  template <class T>
  static void convert(nb::handle value, T& field) {
    field = nb::cast<T>(value);
  }

  static void convert(nb::handle value, void*& field) {
    field = reinterpret_cast<void*>(nb::cast<std::uintptr_t>(value));
  }

  static void convert(nb::handle value, const char*& field) { field = nb::cast<nb::bytes>(value).c_str(); }

  // A NumPy array or a DLPack capsule, of one of kerf's types.
  void convert(nb::handle value, kerf_array& field) {
    const auto& array = arrays_.emplace_back(nb::cast<Array>(value, false));
    const bool wide = array.itemsize() == 8;
    const bool real = array.dtype() == nb::dtype<float>() || array.dtype() == nb::dtype<double>();
    const kerf_type type = real ? (wide ? KERF_FLOAT64 : KERF_FLOAT32) : (wide ? KERF_INT64 : KERF_INT32);
    const kerf_memory memory = array.device_type() == nb::device::cpu::value ? KERF_MEMORY_HOST : KERF_MEMORY_DEVICE;
    field = kerf_make_array(array.data(), static_cast<std::int64_t>(array.size()), type, memory);
  }

  using Array = nb::ndarray<nb::ro, nb::c_contig>;

  nb::dict values_;
  std::vector<Array> arrays_;
};

#define KERF_READ(structure, field) fields.read(#field, (structure).field)

inline kerf_memory read_memory(Fields& fields) {
  std::int32_t memory = KERF_MEMORY_HOST;
  fields.read("memory", memory);
  return static_cast<kerf_memory>(memory);
}

inline kerf_array read_labels(Fields& fields) {
  kerf_array labels{};
  fields.read("labels", labels);
  return labels;
}

inline GraphView read_graph(Fields& fields) {
  GraphView graph;
  KERF_READ(graph, vertices);
  KERF_READ(graph, offsets);
  KERF_READ(graph, sources);
  KERF_READ(graph, neighbours);
  KERF_READ(graph, edge_weights);
  KERF_READ(graph, vertex_weights);
  KERF_READ(graph, vertex_sizes);
  KERF_READ(graph, constraints);
  KERF_READ(graph, symmetrize);
  KERF_READ(graph, repeats);
  return graph;
}

inline MeshView read_mesh(Fields& fields) {
  MeshView mesh;
  KERF_READ(mesh, elements);
  KERF_READ(mesh, nodes);
  KERF_READ(mesh, offsets);
  KERF_READ(mesh, element_nodes);
  KERF_READ(mesh, kind);
  KERF_READ(mesh, common_nodes);
  KERF_READ(mesh, targets);
  KERF_READ(mesh, element_dimensions);
  KERF_READ(mesh, periodic_nodes);
  return mesh;
}

inline kerf_options read_options(Fields& fields) {
  kerf_options options;
  kerf_options_init(&options);
  KERF_READ(options, parts);
  KERF_READ(options, seed);
  KERF_READ(options, preset);
  KERF_READ(options, objective);
  KERF_READ(options, imbalance);
  KERF_READ(options, imbalances);
  KERF_READ(options, targets);
  KERF_READ(options, ceilings);
  KERF_READ(options, min_weight);
  KERF_READ(options, connected);
  KERF_READ(options, detailed);
  KERF_READ(options, fixed);
  KERF_READ(options, start);
  KERF_READ(options, migration_cost);
  KERF_READ(options, hierarchy);
  KERF_READ(options, distances);
  KERF_READ(options, few_neighbours);
  KERF_READ(options, weight_scales);
  return options;
}

// Lets Python run its signal handlers and the caller's callback while a call runs without the GIL.
class Watch {
 public:
  explicit Watch(nb::object callback = nb::none()) : callback_(std::move(callback)) {}

  // Returns false to cancel.
  bool report(const char* phase, double fraction) noexcept {
    // Taking the GIL from a busy thread costs milliseconds.
    if (callback_.is_none() && Clock::now() < next_look_) return true;
    const nb::gil_scoped_acquire gil;
    next_look_ = Clock::now() + std::chrono::milliseconds(50);
    try {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      return callback_.is_none() || nb::cast<bool>(callback_(phase, fraction));
    } catch (...) {
      raised_ = std::current_exception();
      return false;
    }
  }

  // A kerf_progress whose user is a Watch.
  static int forward(const char* phase, double fraction, void* user) {
    return static_cast<Watch*>(user)->report(phase, fraction) ? 0 : 1;
  }

  // What a handler or the callback raised replaces the cancellation that it caused.
  template <class Body>
  auto guard(const Body& body) {
    try {
      return body();
    } catch (...) {
      if (raised_) std::rethrow_exception(raised_);
      throw;
    }
  }

  // The same without the GIL.
  template <class Body>
  auto run(const Body& body) {
    return guard([&] {
      const nb::gil_scoped_release released;
      return body();
    });
  }

 private:
  using Clock = std::chrono::steady_clock;

  nb::object callback_;
  Clock::time_point next_look_;
  std::exception_ptr raised_;
};

}  // namespace kerf::python
