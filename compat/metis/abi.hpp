// What differs between builds of METIS: the widths of idx_t and real_t, and the places of the options.
#pragma once

#include <kerf/kerf.h>

namespace kerf::metis {

inline constexpr int kOptionCount = 40;
inline constexpr int64_t kDefault = -1;

// Indices into `options`.
struct Layout {
  static constexpr int kPtype = 0;
  static constexpr int kObjtype = 1;
  static constexpr int kCtype = 2;
  int niter, ncuts, seed, minconn, contig, ufactor, numbering;

  // These follow CONTIG in every version.
  [[nodiscard]] int compress() const { return contig + 1; }
  [[nodiscard]] int ccorder() const { return contig + 2; }
  [[nodiscard]] int pfactor() const { return contig + 3; }
  [[nodiscard]] int nseps() const { return contig + 4; }
};

inline constexpr Layout k510{6, 7, 8, 10, 11, 16, 17};
inline constexpr Layout k521{7, 8, 9, 12, 13, 18, 19};
inline constexpr Layout kMaster{7, 8, 9, 11, 12, 17, 18};

struct Abi {
  bool index64;
  bool real64;
  Layout layout;
};

extern const Abi kAbi;

// Arrays of idx_t and of real_t, and single values, which METIS also passes by pointer.
using Indices = const void*;
using IndicesOut = void*;
using Reals = const void*;

inline int64_t index_at(Indices values, int64_t i = 0) {
  return kAbi.index64 ? static_cast<const int64_t*>(values)[i] : static_cast<const int32_t*>(values)[i];
}

inline double real_at(Reals values, int64_t i) {
  return kAbi.real64 ? static_cast<const double*>(values)[i] : static_cast<const float*>(values)[i];
}

inline int64_t largest_index() { return kAbi.index64 ? INT64_MAX : INT32_MAX; }

inline void set_index(IndicesOut values, int64_t i, int64_t value) {
  if (kAbi.index64) {
    static_cast<int64_t*>(values)[i] = value;
  } else {
    static_cast<int32_t*>(values)[i] = static_cast<int32_t>(value);
  }
}

// Absent if `values` is null.
inline kerf_array index_array(Indices values, int64_t length) {
  return kerf_make_array(values, values == nullptr ? 0 : length, kAbi.index64 ? KERF_INT64 : KERF_INT32,
                         KERF_MEMORY_HOST);
}

inline kerf_output index_output(IndicesOut values, int64_t length) {
  return kerf_make_output(values, length, kAbi.index64 ? KERF_INT64 : KERF_INT32, KERF_MEMORY_HOST);
}

}  // namespace kerf::metis
