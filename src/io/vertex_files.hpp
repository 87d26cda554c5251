// Files that go with a graph: partitions, weights, targets and coordinates. Any may be gzipped or "-".
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/graph_file.hpp"
#include "io/output_file.hpp"

namespace kerf::io {

// An ordering has the formats of a partition in which each vertex has a part of its own.
enum class Labels { kParts, kPositions };

struct PartitionRules {
  Part parts = 0;           // Every part is below this; 0 for any number.
  bool allow_free = false;  // Takes -1.
  bool allow_gaps = false;  // A table of ids may leave out vertices, which get -1.
  Labels labels = Labels::kParts;
};

// Either one part per line, or a table of `id,part` in any order.
std::vector<Part> read_partition(const std::string& path, Vertex vertices, const VertexIds& ids,
                                 const PartitionRules& rules = {});

enum class PartitionFormat { kLines, kCsv };

// kCsv if the name, less any ".gz", ends in ".csv".
PartitionFormat partition_format_of_path(const std::string& path);
// The caller commits. Only kCsv uses `ids`.
void write_partition(OutputFile& file, std::span<const Part> labels, PartitionFormat format = PartitionFormat::kLines,
                     const VertexIds& ids = {}, Labels kind = Labels::kParts);

// METIS's target weights file. Gives shares [part * constraints + constraint], each 0 or more. They are as written,
// not normalised; each constraint's sum is above 0.
std::vector<double> read_targets(const std::string& path, Part parts, int constraints);

// A row for each part, with one whole number or one for each constraint. Gives [part * constraints + constraint]; -1
// means no ceiling.
std::vector<Sum> read_ceilings(const std::string& path, Part parts, int constraints);

struct VertexWeights {
  int constraints = 1;
  Array<double> values;  // [vertex * constraints + constraint]
  bool has_ids = false;
};

// Reads a table of ids and their weights, or one weight per line, in place of the graph's own. `columns` has names, or
// numbers from 1; without any, all but the id's are weights.
void load_vertex_weights(HostGraph& graph, const std::string& path, const std::vector<std::string>& columns,
                         const Hooks& hooks);
// Gives each vertex its number of neighbours as a further weight. `file` is the graph's, for messages.
void add_degree_weight(HostGraph& graph, const std::string& file);

struct Coordinates {
  int dimensions = 0;          // 2 or 3.
  std::vector<double> values;  // [vertex * dimensions + axis], all finite.
};

// One row of `x y [z]` per vertex, a table with a header row and an id column, or a MatrixMarket array.
Coordinates read_coordinates(const std::string& path, Vertex vertices, const VertexIds& ids);

}  // namespace kerf::io
