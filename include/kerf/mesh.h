/* Finite-element meshes. Their graphs are built on the context's device:
 *
 *   kerf_mesh_graph -> kerf_partition -> kerf_mesh_induce_labels */
#ifndef KERF_MESH_H
#define KERF_MESH_H

#include <kerf/kerf.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Which of a mesh's graphs is meant. Both are as METIS defines them. */
typedef enum kerf_mesh_kind {
  /* A vertex per element. Two elements that share a node are joined if they share `common_nodes` nodes, or all but one
   * of the nodes of either. */
  KERF_MESH_DUAL = 0,
  /* A vertex per node. Two nodes are joined if an element holds both. */
  KERF_MESH_NODAL = 1
} kerf_mesh_kind;

/* Elements of any mix of types, each a list of nodes in any order. A node may be in no element. */
typedef struct kerf_mesh {
  size_t struct_size;
  int64_t elements;
  int64_t nodes;
  kerf_array offsets;       /* elements + 1 places in `element_nodes`. Absent if all elements have equally many. */
  kerf_array element_nodes; /* A node that an element lists twice counts twice towards `common_nodes`. */
  int64_t first_index;      /* 1 if those two arrays count from 1. */
  int32_t kind;             /* kerf_mesh_kind. Default: dual. */
  int32_t common_nodes;     /* Default 1. Faces alone: 2 in two dimensions, 3 for tetrahedra, 4 for hexahedra. */
  kerf_array targets;       /* In host memory: a share for each part, in any scale. See kerf_mesh_induce_labels. */

  /* The rest are optional, and in host memory. */
  /* [element]: 1 for a beam, 2 for a shell and 3 for a solid. In the dual graph, elements of different dimensions are
   * joined if they share a node, and those below the highest need no more common nodes than they have dimensions. */
  kerf_array element_dimensions;
  /* Pairs of nodes that are one in a periodic mesh. The dual graph joins elements across them, the nodal one each pair.
   */
  kerf_array periodic_nodes;
  kerf_array node_ids; /* [node]: what messages call it. Default: its number. */
} kerf_mesh;

KERF_API void kerf_mesh_init_sized(kerf_mesh* mesh, size_t size);
static inline void kerf_mesh_init(kerf_mesh* mesh) { kerf_mesh_init_sized(mesh, sizeof *mesh); }

/* Makes the mesh's graph in `memory` (a kerf_memory), in the form that kerf_graph_build gives. Free it with
 * kerf_graph_free. It has no weights: set them in a copy of the structure. Offsets or nodes that are out of range give
 * KERF_BAD_GRAPH, and so does a graph that would be huge because thousands of elements share a node. */
KERF_API kerf_status kerf_mesh_graph(kerf_context* context, const kerf_mesh* mesh, int32_t memory, kerf_graph** graph);

/* From `labels`, the parts of that graph's vertices, writes the parts of the rest: of the nodes if the graph is dual,
 * of the elements if it is nodal. Each takes the part of one of its elements or nodes, or -1 if it has none. It takes
 * the commonest, unless another brings the parts closer to the mesh's `targets`. Without those, or if all are 0, a
 * part's share is the one that it has of `labels`. */
KERF_API kerf_status kerf_mesh_induce_labels(kerf_context* context, const kerf_mesh* mesh, kerf_array labels,
                                             kerf_output induced);

#ifdef __cplusplus
}
#endif

#endif
