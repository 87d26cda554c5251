# Adapters that put kerf behind the interfaces of other libraries. They see only the public headers.
add_library(kerf_compat INTERFACE)
target_include_directories(kerf_compat INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_options(kerf_compat INTERFACE $<TARGET_PROPERTY:kerf_options,INTERFACE_COMPILE_OPTIONS>)

add_subdirectory(metis)
if(KERF_MPI)
  add_subdirectory(parmetis)
  add_subdirectory(petsc)
endif()
