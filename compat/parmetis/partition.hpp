// The functions of parmetis.h that partition a graph, a mesh or points.
#pragma once

#include "parmetis/mesh.hpp"

namespace kerf::parmetis {

struct PartitionArguments {
  Indices vwgt;
  Indices adjwgt;
  Indices wgtflag;
  Indices ncon;
  Indices nparts;
  Reals tpwgts;
  Reals ubvec;
  Indices options;
  IndicesOut edgecut;
  IndicesOut part;
};

void part_graph(Call& call, const GraphArguments& graph, const PartitionArguments& given);
void part_mesh(Call& call, const MeshArguments& mesh, const PartitionArguments& given);
void part_points(Call& call, Indices vtxdist, Indices ndims, Reals xyz, IndicesOut part);
void refine(Call& call, const GraphArguments& graph, const PartitionArguments& given);
void repartition(Call& call, const GraphArguments& graph, const PartitionArguments& given, Indices vsize, Reals itr);

}  // namespace kerf::parmetis
