kerf_add_test(api_test SOURCES connect_test.cpp evaluate_test.cpp files_test.cpp geometry_test.cpp graph_test.cpp
  order_test.cpp partition_test.cpp reference.cpp stack_test.cpp)

add_executable(c99_test c99_test.c)
set_target_properties(c99_test PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
target_compile_options(c99_test PRIVATE -Wall -Wextra -pedantic-errors)
target_compile_definitions(c99_test PRIVATE KERF_PROJECT_VERSION="${PROJECT_VERSION}")
target_link_libraries(c99_test PRIVATE kerf::kerf)
add_test(NAME CApi.IsC99 COMMAND c99_test)
set_tests_properties(CApi.IsC99 PROPERTIES LABELS cpu)
