// The one source that is compiled for each variant of the library: its constants, and the functions that take numbers
// by value.
#include <type_traits>

#include "metis/ordering.hpp"

namespace kerf::metis {

const Abi kAbi{KERF_METIS_INDEX64 != 0, KERF_METIS_REAL64 != 0, KERF_METIS_LAYOUT};

using IndexValue = std::conditional_t<KERF_METIS_INDEX64 != 0, int64_t, int32_t>;
using RealValue = std::conditional_t<KERF_METIS_REAL64 != 0, double, float>;

extern "C" {

KERF_API int METIS_NodeNDP(IndexValue nvtxs, Indices xadj, Indices adjncy, Indices vwgt, IndexValue npes,
                           Indices options, IndicesOut perm, IndicesOut iperm, IndicesOut sizes) noexcept {
  return order_for_ranks({&nvtxs, xadj, adjncy, vwgt}, npes, options, perm, iperm, sizes);
}

KERF_API int METIS_NodeRefine(IndexValue nvtxs, Indices xadj, Indices vwgt, Indices adjncy, IndicesOut where,
                              Indices hmarker, RealValue ubfactor) noexcept {
  return refine_separator({&nvtxs, xadj, adjncy, vwgt}, where, hmarker, ubfactor);
}

KERF_API int METIS_CacheFriendlyReordering(IndexValue nvtxs, Indices xadj, Indices adjncy, Indices part,
                                           IndicesOut old2new) noexcept {
  return renumber_by_part({&nvtxs, xadj, adjncy, nullptr}, part, old2new);
}

}  // extern "C"
}  // namespace kerf::metis
