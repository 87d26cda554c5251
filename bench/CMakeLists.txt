# kerf-bench takes the measurements and needs nothing but the library; run.py drives it and draws conclusions.
find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_library(kerf_model STATIC model/cost_model.cpp model/step_cost.cpp)
target_include_directories(kerf_model PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kerf_model PUBLIC kerf_internal)
kerf_allow_unity(kerf_model)

# The parts that the tests call directly.
add_library(kerf_bench_parts STATIC delaunay.cpp kernel_times.cpp tuning_search.cpp)
target_include_directories(kerf_bench_parts PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kerf_bench_parts PUBLIC kerf_options OpenMP::OpenMP_CXX)
set_target_properties(kerf_bench_parts PROPERTIES UNITY_BUILD ON)

# The tests also link these with the simulated device.
add_library(kerf_bench_commands OBJECT
  device.cpp input.cpp main.cpp measure.cpp model/command.cpp order.cpp resident.cpp resident_graph.cpp
  sweep.cpp task.cpp)
set_target_properties(kerf_bench_commands PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
kerf_select_flavour(kerf_bench_commands cpu exec/cpu/executor.hpp narrow)
# What it times is in the library, so its own code need only compile quickly.
target_compile_options(kerf_bench_commands PRIVATE -Og)
target_link_libraries(kerf_bench_commands
  PUBLIC kerf_bench_parts kerf_model kerf_io kerf_metis_baseline PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(kerf_bench)
set_target_properties(kerf_bench PROPERTIES OUTPUT_NAME kerf-bench)
target_link_libraries(kerf_bench PRIVATE kerf_bench_commands kerf_internal)
if(KERF_CUDA)
  kerf_gpu_sources(kerf_bench cu ${CMAKE_CURRENT_SOURCE_DIR}/prices.cpp)
  kerf_select_flavour(kerf_bench gpu gpu/backend.cuh narrow)
endif()
