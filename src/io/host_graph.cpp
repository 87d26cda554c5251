#include "io/host_graph.hpp"

#include <algorithm>

namespace kerf::io {

VertexIds VertexIds::of_numbers(std::vector<std::int64_t> ascending) {
  const auto spread = static_cast<std::uint64_t>(ascending.back()) - static_cast<std::uint64_t>(ascending.front());
  if (spread == ascending.size() - 1) return {.first = ascending.front()};
  return {.numbers = std::move(ascending)};
}

std::optional<Vertex> VertexIds::search(std::int64_t number) const {
  const auto found = std::lower_bound(numbers.begin(), numbers.end(), number);
  if (found == numbers.end() || *found != number) return std::nullopt;
  return static_cast<Vertex>(found - numbers.begin());
}

}  // namespace kerf::io
