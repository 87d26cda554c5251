// Notices a program whose idx_t has another width than this variant's, before any array is read or written whole.
#pragma once

#include <initializer_list>

#include "metis/abi.hpp"

namespace kerf::metis {

// Throws Error (KERF_BAD_ARGUMENT) if the arguments show the other width. `offsets` has `rows` + 1 entries, and
// `counts` are single values from 0 to 2^31. Any of them may be null.
void check_width(Indices rows, Indices offsets, std::initializer_list<Indices> counts);

// An array of options shows nothing, but the METIS that this library stands in front of is the one that the program
// was built for. If that has the other width, lets it fill `options` and returns true.
bool set_default_options_in_other_width(IndicesOut options);

}  // namespace kerf::metis
