// The mesh that ParMETIS's functions take, and its dual graph.
#pragma once

#include "parmetis/arguments.hpp"

namespace kerf::parmetis {

struct MeshArguments {
  Indices elmdist;
  Indices eptr;
  Indices eind;
  Indices numflag;
  Indices ncommonnodes;
};

// A rank's rows, ascending and from 0.
BuiltGraph make_dual(Call& call, const MeshArguments& mesh, const Share& share);
void mesh_to_dual(Call& call, const MeshArguments& mesh, void** xadj, void** adjncy);

}  // namespace kerf::parmetis
