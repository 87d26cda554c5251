find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(check Python3::Interpreter ${PROJECT_SOURCE_DIR}/scripts/layers.py)
add_test(NAME Layers.IncludesRunOneWay COMMAND ${check})

set(planted ${CMAKE_CURRENT_BINARY_DIR}/planted)
file(WRITE ${planted}/src/api/call.hpp "")
file(WRITE ${planted}/src/graph/graph.hpp "#include \"api/call.hpp\"\n")
add_test(NAME Layers.AnIncludeTheOtherWayIsFound COMMAND ${check} ${planted})
set_tests_properties(Layers.AnIncludeTheOtherWayIsFound PROPERTIES
  PASS_REGULAR_EXPRESSION "graph.hpp:1: src/graph may not include api/call.hpp")

file(WRITE ${planted}/compat/metis/abi.hpp "#include \"graph/graph.hpp\"\n")
add_test(NAME Layers.AnAdapterSeesOnlyThePublicHeaders COMMAND ${check} ${planted})
set_tests_properties(Layers.AnAdapterSeesOnlyThePublicHeaders PROPERTIES
  PASS_REGULAR_EXPRESSION "abi.hpp:1: compat may not include graph/graph.hpp")
