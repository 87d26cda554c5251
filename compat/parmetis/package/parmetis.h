/* kerf under ParMETIS's name: the names and values that a program written for ParMETIS 4.0.3 needs in order to compile.
 * kerf's page "Replacing ParMETIS, and kerf in PETSc" says what each function and argument does. */
#ifndef KERF_PARMETIS_H
#define KERF_PARMETIS_H

#include <metis.h>
#include <mpi.h>

#define PARMETIS_MAJOR_VERSION 4
#define PARMETIS_MINOR_VERSION 0
#define PARMETIS_SUBMINOR_VERSION 3

/* MPI's types for idx_t and real_t. */
#if IDXTYPEWIDTH == 64
#define IDX_T MPI_INT64_T
#else
#define IDX_T MPI_INT32_T
#endif
#if REALTYPEWIDTH == 64
#define REAL_T MPI_DOUBLE
#else
#define REAL_T MPI_FLOAT
#endif

/* For options[3] of AdaptiveRepart and RefineKway: a vertex starts in its rank's part, or in that of `labels`. */
#define PARMETIS_PSR_COUPLED 1
#define PARMETIS_PSR_UNCOUPLED 2

/* kerf takes these, and they have no effect. */
#define PARMETIS_MTYPE_LOCAL 1
#define PARMETIS_MTYPE_GLOBAL 2
#define PARMETIS_SRTYPE_GREEDY 1
#define PARMETIS_SRTYPE_2PHASE 2
#define PARMETIS_DBGLVL_TIME (1 << 0)
#define PARMETIS_DBGLVL_INFO (1 << 1)
#define PARMETIS_DBGLVL_PROGRESS (1 << 2)
#define PARMETIS_DBGLVL_REFINEINFO (1 << 3)
#define PARMETIS_DBGLVL_MATCHINFO (1 << 4)
#define PARMETIS_DBGLVL_RMOVEINFO (1 << 5)
#define PARMETIS_DBGLVL_REMAP (1 << 6)

#ifdef __cplusplus
extern "C" {
#endif

/* Every call is collective, and returns METIS_OK on all ranks or METIS_ERROR on all. Rank r owns the vertices or
 * elements from distribution[r] up to distribution[r + 1]. */

int ParMETIS_V3_PartKway(idx_t* distribution, idx_t* offsets, idx_t* neighbours, idx_t* vertex_weights,
                         idx_t* edge_weights, idx_t* weight_flags, idx_t* first_index, idx_t* constraints, idx_t* parts,
                         real_t* targets, real_t* tolerances, idx_t* options, idx_t* cut, idx_t* labels,
                         MPI_Comm* comm);
int ParMETIS_V3_PartGeomKway(idx_t* distribution, idx_t* offsets, idx_t* neighbours, idx_t* vertex_weights,
                             idx_t* edge_weights, idx_t* weight_flags, idx_t* first_index, idx_t* dimensions,
                             real_t* coordinates, idx_t* constraints, idx_t* parts, real_t* targets, real_t* tolerances,
                             idx_t* options, idx_t* cut, idx_t* labels, MPI_Comm* comm);
int ParMETIS_V3_PartGeom(idx_t* distribution, idx_t* dimensions, real_t* coordinates, idx_t* labels, MPI_Comm* comm);

int ParMETIS_V3_AdaptiveRepart(idx_t* distribution, idx_t* offsets, idx_t* neighbours, idx_t* vertex_weights,
                               idx_t* vertex_sizes, idx_t* edge_weights, idx_t* weight_flags, idx_t* first_index,
                               idx_t* constraints, idx_t* parts, real_t* targets, real_t* tolerances,
                               real_t* size_per_cut, idx_t* options, idx_t* cut, idx_t* labels, MPI_Comm* comm);
int ParMETIS_V3_RefineKway(idx_t* distribution, idx_t* offsets, idx_t* neighbours, idx_t* vertex_weights,
                           idx_t* edge_weights, idx_t* weight_flags, idx_t* first_index, idx_t* constraints,
                           idx_t* parts, real_t* targets, real_t* tolerances, idx_t* options, idx_t* cut, idx_t* labels,
                           MPI_Comm* comm);

int ParMETIS_V3_PartMeshKway(idx_t* distribution, idx_t* offsets, idx_t* element_nodes, idx_t* weights,
                             idx_t* weight_flags, idx_t* first_index, idx_t* constraints, idx_t* common_nodes,
                             idx_t* parts, real_t* targets, real_t* tolerances, idx_t* options, idx_t* cut,
                             idx_t* labels, MPI_Comm* comm);
/* The caller releases the graph's two arrays with METIS_Free or free. */
int ParMETIS_V3_Mesh2Dual(idx_t* distribution, idx_t* offsets, idx_t* element_nodes, idx_t* first_index,
                          idx_t* common_nodes, idx_t** graph_offsets, idx_t** neighbours, MPI_Comm* comm);

/* `positions` goes by own vertex, and `sizes` has room for twice the number of ranks. */
int ParMETIS_V3_NodeND(idx_t* distribution, idx_t* offsets, idx_t* neighbours, idx_t* first_index, idx_t* options,
                       idx_t* positions, idx_t* sizes, MPI_Comm* comm);
int ParMETIS_SerialNodeND(idx_t* distribution, idx_t* offsets, idx_t* neighbours, idx_t* first_index, idx_t* options,
                          idx_t* positions, idx_t* sizes, MPI_Comm* comm);
int ParMETIS_V32_NodeND(idx_t* distribution, idx_t* offsets, idx_t* neighbours, idx_t* weights, idx_t* first_index,
                        idx_t* matching, idx_t* refinement, idx_t* top_repeats, idx_t* lower_repeats, real_t* tolerance,
                        idx_t* seed, idx_t* verbosity, idx_t* positions, idx_t* sizes, MPI_Comm* comm);

#ifdef __cplusplus
}
#endif

#endif
