// A graph as a file gave it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/integers.hpp"

namespace kerf::io {

// What the file called its vertices. At most one of the lists is filled, in ascending order.
struct VertexIds {
  std::int64_t first = 1;  // With neither list, vertex v is `first + v`.
  std::vector<std::int64_t> numbers;
  std::vector<std::string> names;

  // From ascending, distinct numbers, of which there is at least one.
  static VertexIds of_numbers(std::vector<std::int64_t> ascending);

  // True if a file of one part per line is of little use without the ids.
  [[nodiscard]] bool arbitrary() const { return !numbers.empty() || !names.empty() || (first != 0 && first != 1); }
  [[nodiscard]] std::string text(Vertex v) const {
    if (!names.empty()) return names[v];
    return std::to_string(numbers.empty() ? first + v : numbers[v]);
  }
  // For ids that are numbers.
  [[nodiscard]] std::optional<Vertex> find(std::int64_t number, Vertex vertices) const {
    if (!numbers.empty()) return search(number);
    if (number < first || number > first + (vertices - 1)) return std::nullopt;
    return static_cast<Vertex>(number - first);
  }
  [[nodiscard]] std::optional<Vertex> search(std::int64_t number) const;

  bool operator==(const VertexIds&) const = default;
};

// The values that weights were rounded from, in the same layout. Empty if the weights are the file's own.
struct RealWeights {
  Array<double> values;
  std::vector<double> scales;  // The typical factor of the edges, or of each constraint.

  bool operator==(const RealWeights&) const = default;
};

// CSR numbered from 0. As read it is symmetric with equal weights both ways, has ascending rows without loops or
// repeats, and has totals within core/limits.hpp.
struct HostGraph {
  Vertex vertices = 0;
  int constraints = 1;
  Integers offsets;  // vertices + 1 of them.
  Array<Vertex> neighbours;
  Integers edge_weights;    // Empty if all are 1, like the next two.
  Integers vertex_weights;  // [vertex * constraints + constraint]
  Integers vertex_sizes;
  VertexIds ids;
  RealWeights real_edge_weights;
  RealWeights real_vertex_weights;
  bool reorders_node_list = false;  // A list of the nodes gave them in another order than that of `ids`.

  [[nodiscard]] Index edges() const { return static_cast<Index>(neighbours.size()) / 2; }

  bool operator==(const HostGraph&) const = default;
};

}  // namespace kerf::io
