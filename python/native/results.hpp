// From the library's structures to dictionaries, whose keys are the structures' fields.
#pragma once

#include <kerf/halo.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <kerf/kerf.hpp>
#include <memory>

namespace kerf::python {

namespace nb = nanobind;

// Shows the arrays of one object through DLPack, which keep it alive.
class Exporter {
 public:
  // `gpu` is the ordinal of the device that holds those in device memory.
  explicit Exporter(std::shared_ptr<const void> owner, int gpu = 0)
      : owner_(new Owner(std::move(owner)), [](void* held) noexcept { delete static_cast<Owner*>(held); }), gpu_(gpu) {}

  nb::object operator()(const kerf_array& array) const {
    nb::dlpack::dtype type = array.type == KERF_INT32 ? nb::dtype<std::int32_t>() : nb::dtype<std::int64_t>();
    if (array.type == KERF_FLOAT64) type = nb::dtype<double>();
    const bool on_host = array.memory == KERF_MEMORY_HOST;
    return nb::cast(nb::ndarray<nb::array_api>(
        const_cast<void*>(array.data), {static_cast<std::size_t>(array.length)}, owner_, {}, type,
        on_host ? nb::device::cpu::value : nb::device::cuda::value, on_host ? 0 : gpu_));
  }

  [[nodiscard]] nb::object optional(const kerf_array& array) const {
    return array.length == 0 ? nb::none() : (*this)(array);
  }

  template <class T>
  nb::object operator()(const T* values, std::int64_t count) const {
    return values == nullptr ? nb::none() : (*this)(view(values, count));
  }

 private:
  using Owner = std::shared_ptr<const void>;

  nb::capsule owner_;
  int gpu_;
};

// These name a field of `from` in the dictionary `to`.
#define KERF_VALUE(field) to[#field] = from.field
#define KERF_COUNT(field) to[#field] = from.field < 0 ? nb::none() : nb::cast(from.field)
#define KERF_VALUES(field, count) to[#field] = exporter(from.field, count)
#define KERF_ARRAY(field) to[#field] = exporter(from.field)
#define KERF_OPTIONAL_ARRAY(field) to[#field] = exporter.optional(from.field)

inline nb::dict describe(const kerf_graph_info& from) {
  nb::dict to;
  KERF_VALUE(vertices);
  KERF_VALUE(edges);
  KERF_VALUE(constraints);
  KERF_VALUE(largest_degree);
  KERF_VALUE(loops_dropped);
  KERF_COUNT(repeats_merged);
  KERF_COUNT(reverses_added);
  return to;
}

inline nb::dict describe(const kerf_graph& from, const Exporter& exporter) {
  nb::dict to;
  KERF_ARRAY(offsets);
  KERF_ARRAY(neighbours);
  KERF_OPTIONAL_ARRAY(edge_weights);
  KERF_OPTIONAL_ARRAY(vertex_weights);
  KERF_OPTIONAL_ARRAY(vertex_sizes);
  return to;
}

inline nb::dict describe(const kerf_subdomain& from, const Exporter& exporter) {
  nb::dict to;
  KERF_VALUE(owned);
  KERF_VALUE(ghosts);
  KERF_ARRAY(vertices);
  KERF_ARRAY(hops);
  KERF_ARRAY(offsets);
  KERF_ARRAY(neighbours);
  KERF_ARRAY(origins);
  KERF_ARRAY(peers);
  KERF_ARRAY(send_offsets);
  KERF_ARRAY(send_vertices);
  KERF_ARRAY(receive_offsets);
  KERF_OPTIONAL_ARRAY(edge_weights);
  return to;
}

inline nb::dict describe(const kerf_halo_plan& from, const Exporter& exporter) {
  nb::dict to;
  KERF_ARRAY(order);
  KERF_ARRAY(positions);
  KERF_ARRAY(part_offsets);
  nb::list subdomains;
  for (std::int64_t part = 0; part < from.parts; ++part) subdomains.append(describe(*from.subdomains[part], exporter));
  to["subdomains"] = subdomains;
  return to;
}

inline void add_balance(nb::dict& to, const kerf_result& from, const Exporter& exporter) {
  const std::int64_t table = from.parts * from.graph->constraints;
  to["feasible"] = from.feasible != 0;
  KERF_VALUE(message);
  KERF_VALUE(warning);
  KERF_VALUE(imbalance);
  KERF_VALUE(empty_parts);
  KERF_VALUES(imbalances, from.graph->constraints);
  KERF_VALUES(part_vertices, from.parts);
  KERF_VALUES(part_weights, table);
  KERF_VALUES(part_targets, table);
  KERF_VALUES(part_floors, table);
  KERF_VALUES(part_ceilings, table);
  KERF_COUNT(moved_vertices);
  KERF_COUNT(moved_weight);
  nb::list violations;
  for (std::int64_t i = 0; i < from.violation_count; ++i) {
    const kerf_violation& miss = from.violations[i];
    violations.append(nb::make_tuple(kerf_rule_name(miss.rule), miss.part, miss.constraint, miss.actual, miss.bound));
  }
  to["violations"] = violations;
}

inline void add_traffic(nb::dict& to, const kerf_result& from, const Exporter& exporter) {
  const std::int64_t links = from.matrix_offsets == nullptr ? 0 : from.matrix_offsets[from.parts];
  KERF_VALUE(cut);
  KERF_VALUE(volume);
  KERF_VALUE(boundary_vertices);
  KERF_COUNT(hierarchy_cost);
  KERF_VALUES(hierarchy_cuts, from.hierarchy_levels);
  KERF_VALUES(hierarchy_volumes, from.hierarchy_levels);
  KERF_COUNT(pieces);
  KERF_COUNT(largest_volume);
  KERF_COUNT(halo_vertices);
  KERF_VALUES(part_pieces, from.parts);
  KERF_VALUES(part_boundaries, from.parts);
  KERF_VALUES(part_halos, from.parts);
  KERF_VALUES(part_sends, from.parts);
  KERF_VALUES(part_receives, from.parts);
  KERF_VALUES(part_neighbours, from.parts);
  KERF_VALUES(matrix_offsets, from.parts + 1);
  KERF_VALUES(matrix_parts, links);
  KERF_VALUES(matrix_volumes, links);
  KERF_VALUES(matrix_cuts, links);
}

template <class T>
nb::dict by_phase(const kerf_result& from, T kerf_phase::*field) {
  nb::dict to;
  to["partition"] = from.total->*field;
  to["ingest"] = from.ingest->*field;
  to["coarsen"] = from.coarsen->*field;
  to["initial"] = from.initial->*field;
  to["refine"] = from.refine->*field;
  return to;
}

inline nb::dict describe(const Result& result) {
  const kerf_result& from = *result;
  const Exporter exporter(result);
  nb::dict to;
  to["graph"] = describe(*from.graph);
  KERF_VALUE(parts);
  add_balance(to, from, exporter);
  add_traffic(to, from, exporter);
  KERF_VALUE(device);
  KERF_VALUE(device_reason);
  KERF_VALUE(threads);
  KERF_VALUE(peak_bytes);
  KERF_VALUES(level_vertices, from.level_count);
  KERF_VALUES(level_edges, from.level_count);
  KERF_VALUES(level_cuts, from.level_count);
  to["launches"] = from.total->launches;
  to["grid_barriers"] = from.total->grid_barriers;
  to["host_waits"] = from.total->host_waits;
  to["seconds"] = by_phase(from, &kerf_phase::seconds);
  to["collectives"] = by_phase(from, &kerf_phase::collectives);
  to["messages"] = by_phase(from, &kerf_phase::messages);
  to["bytes_sent"] = by_phase(from, &kerf_phase::bytes_sent);
  return to;
}

}  // namespace kerf::python
