#include "parmetis/mesh.hpp"

#include <algorithm>

namespace kerf::parmetis {

BuiltGraph make_dual(Call& call, const MeshArguments& mesh, const Share& share) {
  require("ncommonnodes", mesh.ncommonnodes);
  const int64_t common = std::max<int64_t>(index_at(mesh.ncommonnodes), 1);
  const kerf_array nodes = read_entries("eptr", mesh.eptr, "eind", mesh.eind, share);
  for (int64_t i = 0; i < nodes.length; ++i) {
    if (index_at(mesh.eind, i) >= 0) continue;
    refuse("eind[" + std::to_string(i) + "] is " + std::to_string(index_at(mesh.eind, i)) + ", but must be 0 or more");
  }
  call.require_same("ncommonnodes", common);
  kerf_graph* rows = nullptr;
  call.together(kerf_distributed_mesh_dual, index_array(mesh.eptr, share.count == 0 ? 0 : share.count + 1), nodes,
                static_cast<int32_t>(share.base), common, &rows);
  return {rows, kerf_graph_free};
}

void mesh_to_dual(Call& call, const MeshArguments& mesh, void** xadj, void** adjncy) {
  require("xadj", xadj);
  require("adjncy", adjncy);
  *xadj = *adjncy = nullptr;
  const Share share = read_share(call, "elmdist", mesh.elmdist, mesh.numflag);
  const BuiltGraph dual = make_dual(call, mesh, share);
  if (dual->neighbours.length >= metis::largest_index()) refuse("its rows have too many edges for 32-bit indices");
  metis::Allocation offsets = metis::copy_for_caller(dual->offsets, share.base);
  metis::Allocation neighbours = metis::copy_for_caller(dual->neighbours, share.base);
  const int64_t edges = call.sum(dual->neighbours.length) / 2;
  call.note(std::to_string(share.total) + " elements have " + std::to_string(edges) + " edges");
  call.agree();  // No rank hands out arrays unless all have them.
  *xadj = offsets.release();
  *adjncy = neighbours.release();
}

}  // namespace kerf::parmetis
