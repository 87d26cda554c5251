// Which MPI libraries can be believed about CUDA.
#pragma once

#include <cstdio>

namespace kerf {

// Whether the library with this MPI_Get_library_version answers MPIX_Query_cuda_support at run time. Open MPI 4 only
// says how it was built, even with its support switched off, and MPICH 3 may abort in the call.
inline bool answers_at_run_time(const char* library_version) {
  int major = 0;
  // NOLINTBEGIN(cert-err34-c): a number out of range is no known version.
  if (std::sscanf(library_version, "Open MPI v%4d", &major) == 1) return major >= 5;
  return std::sscanf(library_version, "MPICH Version: %4d", &major) == 1 && major >= 4;
  // NOLINTEND(cert-err34-c)
}

}  // namespace kerf
