// Adjacency rows as a file listed them, and the steps that make a graph of them.
#pragma once

#include <bit>
#include <optional>
#include <string>

#include "io/workers.hpp"

namespace kerf::io {

// A matrix or a mesh names its size without listing every row or node. It may leave out this many.
inline constexpr Index kMaxUnlisted = 4'000'000;

// The bits of values from 0 up are ordered as the values are, so rows sort and compare them like whole weights.
inline Sum packed(double value) { return std::bit_cast<Sum>(value + 0.0); }  // Adding turns -0 into 0.
inline double unpacked(Sum bits) { return std::bit_cast<double>(bits); }

struct Rows {
  Array<Index> offsets;
  Array<Vertex> heads;
  Array<Sum> weights;  // 0 or more. Empty if all are 1.
  // Set if `weights` holds real values, as `packed` gives them: the factor that is asked for, or 0.
  std::optional<double> real_scale;

  [[nodiscard]] Index count() const { return static_cast<Index>(offsets.size()) - 1; }
  [[nodiscard]] Sum weight(Index entry) const { return weights.empty() ? 1 : weights[entry]; }
  // In a sorted row.
  [[nodiscard]] std::optional<Index> find(Vertex row, Vertex head) const;
};

struct Entry {
  Vertex row = kNone;
  Vertex head = kNone;
};

// Entries of one kind: how many, and the first.
struct Findings {
  Index count = 0;
  Entry first;
};

enum class Repeats { kAdd, kKeepHeaviest };

struct Removed {
  Findings loops;
  Findings repeats;
};

// Sorts each row, drops loops and merges repeats. The rows are those of the vertices from `first_row` on.
Removed tidy(Rows& rows, Repeats rule, Workers& workers, Vertex first_row = 0);

// The first entry of tidy rows whose reverse is missing or has another weight.
std::optional<Entry> first_unanswered(const Rows& rows, Workers& workers);

// Tidy rows with both directions of every entry. The heavier direction gives the weight.
Rows symmetrized(const Rows& rows, Workers& workers);

// The entries that one chunk of a matrix or an edge list holds.
struct Arcs {
  Array<Vertex> ends;    // Pairs.
  Array<double> values;  // One a pair, 0 or more, or none.
};

// Rows of the arcs as they are, repeats included, sorted by head and weight. An entry's weight is its arc's place.
Rows rows_of_places(Vertex vertices, const std::vector<Arcs>& arcs, Workers& workers);

// Tidy and symmetric. If the options ask for weights, the values of repeats are added, and the heavier direction
// counts.
Rows rows_of_arcs(Vertex vertices, std::vector<Arcs> arcs, const ReadOptions& options, Workers& workers);

inline bool wants_weights(const ReadOptions& options) {
  return options.weights || options.weight_scale != 0 || options.columns.size() == 3;
}

// Refuses weights [item * columns + column] if a column adds up to more than the engine takes.
Integers checked_weights(Array<Sum> weights, int columns, const std::string& file, const char* what);

// Gives the graph these weights [vertex * constraints + constraint] in place of its own.
void set_vertex_values(HostGraph& graph, Array<double> values, int constraints);

// From tidy, symmetric rows.
HostGraph graph_of_rows(Rows rows, const std::string& file);

}  // namespace kerf::io
