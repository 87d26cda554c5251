// From the elements that a Gmsh file lists to the mesh's cells.
#pragma once

#include "io/mesh_file.hpp"
#include "io/workers.hpp"

namespace kerf::io {

// Consecutive elements of the file, without its points.
struct CellBatch {
  Array<std::uint8_t> types;
  Array<std::int64_t> tags;
  Array<Vertex> nodes;
};

// Fills in the elements of a mesh that has its nodes, less the sides of others. Version 2 of the format `has_repeats`:
// it lists an element again, under a new tag, for each further physical group that it is in.
void gather_cells(std::vector<CellBatch> batches, bool has_repeats, const std::string& file, const Workers& workers,
                  HostMesh& mesh);

}  // namespace kerf::io
