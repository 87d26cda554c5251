// Checks that all ranks were given the same task. Both are collective.
#pragma once

#include <span>

#include "mpi/shared_file.hpp"

namespace kerf::cli {

// Only the flags that choose a rank's device may differ.
void require_same_arguments(std::span<const char* const> arguments);

// `file` is null on a rank that has no such file.
void require_same_contents(const SharedFile* file);

}  // namespace kerf::cli
