/* kerf under METIS's name: the names and values that a program written for METIS 5.1.0 needs in order to compile.
 * kerf's page "Replacing METIS without changing source" says what each function and option does. */
#ifndef KERF_METIS_H
#define KERF_METIS_H

#include <float.h>
#include <inttypes.h>
#include <stdint.h>

#define METIS_VER_MAJOR 5
#define METIS_VER_MINOR 1
#define METIS_VER_SUBMINOR 0
#define METIS_NOPTIONS 40

#define IDXTYPEWIDTH 32
typedef int32_t idx_t;
#define IDX_MIN INT32_MIN
#define IDX_MAX INT32_MAX
#define PRIDX PRId32
#define SCIDX SCNd32

#define REALTYPEWIDTH 32
typedef float real_t;
#define REAL_MIN FLT_MIN
#define REAL_MAX FLT_MAX
#define REAL_EPSILON FLT_EPSILON
#define PRREAL "f"
#define SCREAL "f"

typedef enum { METIS_OK = 1, METIS_ERROR_INPUT = -2, METIS_ERROR_MEMORY = -3, METIS_ERROR = -4 } rstatus_et;

/* Places in `options`. */
typedef enum {
  METIS_OPTION_PTYPE = 0,
  METIS_OPTION_OBJTYPE = 1,
  METIS_OPTION_CTYPE = 2,
  METIS_OPTION_IPTYPE = 3,
  METIS_OPTION_RTYPE = 4,
  METIS_OPTION_DBGLVL = 5,
  METIS_OPTION_NITER = 6,
  METIS_OPTION_NCUTS = 7,
  METIS_OPTION_SEED = 8,
  METIS_OPTION_NO2HOP = 9,
  METIS_OPTION_MINCONN = 10,
  METIS_OPTION_CONTIG = 11,
  METIS_OPTION_COMPRESS = 12,
  METIS_OPTION_CCORDER = 13,
  METIS_OPTION_PFACTOR = 14,
  METIS_OPTION_NSEPS = 15,
  METIS_OPTION_UFACTOR = 16,
  METIS_OPTION_NUMBERING = 17,
  METIS_OPTION_HELP = 18,
  METIS_OPTION_TPWGTS = 19,
  METIS_OPTION_NCOMMON = 20,
  METIS_OPTION_NOOUTPUT = 21,
  METIS_OPTION_BALANCE = 22,
  METIS_OPTION_GTYPE = 23,
  METIS_OPTION_UBVEC = 24
} moptions_et;

/* Their values. */
typedef enum { METIS_PTYPE_RB, METIS_PTYPE_KWAY } mptype_et;
typedef enum { METIS_OBJTYPE_CUT, METIS_OBJTYPE_VOL, METIS_OBJTYPE_NODE } mobjtype_et;
typedef enum { METIS_CTYPE_RM, METIS_CTYPE_SHEM } mctype_et;
typedef enum {
  METIS_IPTYPE_GROW,
  METIS_IPTYPE_RANDOM,
  METIS_IPTYPE_EDGE,
  METIS_IPTYPE_NODE,
  METIS_IPTYPE_METISRB
} miptype_et;
typedef enum { METIS_RTYPE_FM, METIS_RTYPE_GREEDY, METIS_RTYPE_SEP2SIDED, METIS_RTYPE_SEP1SIDED } mrtype_et;
typedef enum { METIS_GTYPE_DUAL, METIS_GTYPE_NODAL } mgtype_et;
typedef enum { METIS_OP_PMETIS, METIS_OP_KMETIS, METIS_OP_OMETIS } moptype_et;
typedef enum {
  METIS_DBG_INFO = 1 << 0,
  METIS_DBG_TIME = 1 << 1,
  METIS_DBG_COARSEN = 1 << 2,
  METIS_DBG_REFINE = 1 << 3,
  METIS_DBG_IPART = 1 << 4,
  METIS_DBG_MOVEINFO = 1 << 5,
  METIS_DBG_SEPINFO = 1 << 6,
  METIS_DBG_CONNINFO = 1 << 7,
  METIS_DBG_CONTIGINFO = 1 << 8,
  METIS_DBG_MEMORY = 1 << 11
} mdbglvl_et;

#ifdef __cplusplus
extern "C" {
#endif

int METIS_SetDefaultOptions(idx_t* options);
int METIS_Free(void* memory);

int METIS_PartGraphKway(idx_t* vertices, idx_t* constraints, idx_t* offsets, idx_t* neighbours, idx_t* vertex_weights,
                        idx_t* vertex_sizes, idx_t* edge_weights, idx_t* parts, real_t* targets, real_t* tolerances,
                        idx_t* options, idx_t* objective, idx_t* labels);
int METIS_PartGraphRecursive(idx_t* vertices, idx_t* constraints, idx_t* offsets, idx_t* neighbours,
                             idx_t* vertex_weights, idx_t* vertex_sizes, idx_t* edge_weights, idx_t* parts,
                             real_t* targets, real_t* tolerances, idx_t* options, idx_t* objective, idx_t* labels);

int METIS_PartMeshDual(idx_t* elements, idx_t* nodes, idx_t* offsets, idx_t* element_nodes, idx_t* weights,
                       idx_t* sizes, idx_t* common_nodes, idx_t* parts, real_t* targets, idx_t* options,
                       idx_t* objective, idx_t* element_labels, idx_t* node_labels);
int METIS_PartMeshNodal(idx_t* elements, idx_t* nodes, idx_t* offsets, idx_t* element_nodes, idx_t* weights,
                        idx_t* sizes, idx_t* parts, real_t* targets, idx_t* options, idx_t* objective,
                        idx_t* element_labels, idx_t* node_labels);
/* The caller releases the graph's two arrays with METIS_Free. */
int METIS_MeshToDual(idx_t* elements, idx_t* nodes, idx_t* offsets, idx_t* element_nodes, idx_t* common_nodes,
                     idx_t* first_index, idx_t** graph_offsets, idx_t** neighbours);
int METIS_MeshToNodal(idx_t* elements, idx_t* nodes, idx_t* offsets, idx_t* element_nodes, idx_t* first_index,
                      idx_t** graph_offsets, idx_t** neighbours);

/* `order` goes by position, and `positions` by vertex. */
int METIS_NodeND(idx_t* vertices, idx_t* offsets, idx_t* neighbours, idx_t* weights, idx_t* options, idx_t* order,
                 idx_t* positions);
int METIS_NodeNDP(idx_t vertices, idx_t* offsets, idx_t* neighbours, idx_t* weights, idx_t ranks, idx_t* options,
                  idx_t* order, idx_t* positions, idx_t* sizes);
int METIS_ComputeVertexSeparator(idx_t* vertices, idx_t* offsets, idx_t* neighbours, idx_t* weights, idx_t* options,
                                 idx_t* separator_weight, idx_t* sides);
int METIS_NodeRefine(idx_t vertices, idx_t* offsets, idx_t* weights, idx_t* neighbours, idx_t* sides, idx_t* pins,
                     real_t growth);
int METIS_CacheFriendlyReordering(idx_t vertices, idx_t* offsets, idx_t* neighbours, idx_t* labels, idx_t* numbers);

#ifdef __cplusplus
}
#endif

#endif
