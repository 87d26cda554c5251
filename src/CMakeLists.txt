# Code that is compiled once. Each folder adds its own.
add_library(kerf_host OBJECT
  core/threads.cpp exec/arena.cpp exec/ranks.cpp exec/cpu/executor.cpp exec/cpu/primitives.cpp exec/cpu/throttle.cpp)
kerf_select_flavour(kerf_host cpu exec/cpu/executor.hpp narrow)
target_link_libraries(kerf_host PRIVATE OpenMP::OpenMP_CXX)

add_subdirectory(graph)
add_subdirectory(partition)
add_subdirectory(coarsen)
add_subdirectory(initial)
add_subdirectory(refine)
add_subdirectory(ordering)
add_subdirectory(drivers)
add_subdirectory(io)
add_subdirectory(api)

kerf_add_algorithms(kerf_cpu cpu exec/cpu/executor.hpp)
kerf_allow_unity(kerf_host kerf_io kerf_cpu_narrow kerf_cpu_wide)
kerf_library_objects(kerf_host kerf_cpu_narrow kerf_cpu_wide)
