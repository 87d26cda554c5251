if(NOT TARGET kerf_bench)
  return()
endif()
kerf_add_test(bench_parts_test SOURCES cost_model_test.cpp parts_test.cpp LIBRARIES kerf_bench_parts kerf_model LABELS bench)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME Bench.Driver
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/bench_test.py $<TARGET_FILE:kerf_bench>)
set_tests_properties(Bench.Driver PROPERTIES LABELS bench)
if(KERF_PYTHON)
  kerf_add_mpi_test(Bench.Features
    $<TARGET_FILE:Python3::Interpreter> -B ${CMAKE_CURRENT_SOURCE_DIR}/features_test.py ${PROJECT_BINARY_DIR})
  set_tests_properties(Bench.Features PROPERTIES LABELS bench)
endif()
foreach(suite Model Cuts)
  add_test(NAME Budgets.${suite}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/budgets_test.py $<TARGET_FILE:kerf_bench> ${suite})
  set_tests_properties(Budgets.${suite} PROPERTIES LABELS bench)
endforeach()

# scripts/gpu-check.sh, with the simulated device as its GPU.
set(suites Failures)
if(KERF_SIMULATOR)
  add_executable(kerf_sim_bench ${PROJECT_SOURCE_DIR}/bench/prices.cpp ../sim/sanitizer_options.cpp)
  kerf_select_simulator(kerf_sim_bench narrow)
  target_compile_options(kerf_sim_bench PRIVATE -O0)
  target_link_libraries(kerf_sim_bench
    PRIVATE kerf_sim_asan kerf_sim_wide kerf_sim_machine kerf_bench_commands kerf_internal)
  list(APPEND suites Rehearsal)
endif()
if(KERF_CUDA AND KERF_MPI AND KERF_PYTHON AND KERF_PYTHON_STABLE_ABI)
  list(APPEND suites Bundle)
endif()
foreach(suite IN LISTS suites)
  add_test(NAME GpuCheck.${suite}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/gpu_check_test.py ${PROJECT_BINARY_DIR} ${suite})
  set_tests_properties(GpuCheck.${suite} PROPERTIES LABELS bench)
endforeach()
