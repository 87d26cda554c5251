// How many threads a parallel region may ask for. libgomp ends the process if it cannot create one.
#pragma once

namespace kerf {

// From 1 to `wanted`. The caller then runs a region of that size, on the same thread.
int affordable_threads(int wanted);

}  // namespace kerf
