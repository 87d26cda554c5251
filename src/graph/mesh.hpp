// A mesh on the device, its dual and nodal graphs, and labels carried between its elements and its nodes.
#pragma once

#include "graph/integers.hpp"

namespace kerf::KERF_BACKEND {

// The nodes of each element, or the elements of each node.
struct Incidence {
  Vertex lists = 0;
  Index longest = 0;
  Span<const Index> offsets;
  Span<const Vertex> members;

  [[nodiscard]] KERF_DEVICE Index length(Vertex list) const { return offsets[list + 1] - offsets[list]; }

  // body(member), dealt to the lanes of a group.
  template <class Group, class Body>
  KERF_DEVICE void each_member(Group& group, Vertex list, Body&& body) const {
    group.each(offsets[list], offsets[list + 1], [&](Index i) { body(members[i]); });
  }

  // body(group, list) for every list.
  template <class Body>
  KERF_DEVICE void each_list(Team& team, Body&& body) const {
    team.each_row(
        lists,
        [&](Vertex list) {
          return Row{list, length(list)};
        },
        body);
  }

  [[nodiscard]] Shape shape(Index key_range = 0) const { return {lists + members.size(), key_range, longest}; }
};

// As the caller gave it. The arrays have the right lengths; their values are anything.
struct RawMesh {
  Vertex elements = 0;
  Vertex nodes = 0;
  HeldIntegers offsets;  // Empty if all elements have equally many nodes.
  HeldIntegers element_nodes;
};

struct Mesh {
  Incidence by_element;
  Incidence by_node;  // Each list is in no particular order.
  Buffer<Index> element_offsets;
  Held<Vertex> element_nodes;
  Buffer<Index> node_offsets;
  Buffer<Vertex> node_elements;
};

// Throws Failure (kBadGraph).
Mesh load_mesh(Executor& exec, RawMesh raw);

// CSR with ascending rows.
struct MeshGraph {
  Buffer<Index> offsets;
  Buffer<Vertex> neighbours;
};

// Whether some nodes are in so many elements that `dual_graph` would take far more than linear time.
bool has_hubs(Executor& exec, const Mesh& mesh);

MeshGraph dual_graph(Executor& exec, const Mesh& mesh, int common_nodes);
// Throws Failure (kBadGraph) in place of building a huge graph.
MeshGraph nodal_graph(Executor& exec, const Mesh& mesh);

// For each list, the commonest of its members' labels, which are below `parts`; kNone if it is empty.
Buffer<Part> commonest_labels(Executor& exec, const Incidence& incidence, Span<const Part> labels, Part parts);

}  // namespace kerf::KERF_BACKEND
