# The drop-in is tested from outside, as a program that was written for ParMETIS meets it.
if(NOT KERF_MPI)
  return()
endif()

# The same tests for either width, which the program's metis.h sets.
set(serial_header ${PROJECT_SOURCE_DIR}/compat/metis/package/metis.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${serial_header})
file(READ ${serial_header} narrow)
string(REPLACE "IDXTYPEWIDTH 32\ntypedef int32_t" "IDXTYPEWIDTH 64\ntypedef int64_t" wide "${narrow}")
file(CONFIGURE OUTPUT include/metis.h CONTENT "${narrow}" @ONLY)
file(CONFIGURE OUTPUT include64/metis.h CONTENT "${wide}" @ONLY)

foreach(width "" 64)
  if(NOT TARGET kerf_parmetis${width})
    kerf_add_parmetis_variant(kerf_parmetis${width})
  endif()
  set(name parmetis${width}_test)
  add_executable(${name}
    faults_test.cpp geometry_test.cpp heap.cpp main.cpp mesh_test.cpp ordering_test.cpp partition_test.cpp)
  target_include_directories(${name} PRIVATE
    ${CMAKE_CURRENT_BINARY_DIR}/include${width} ${PROJECT_SOURCE_DIR}/compat/parmetis/package)
  target_link_libraries(${name} PRIVATE kerf_test_options kerf_parmetis${width} kerf_shared)
  # The library must see the program's malloc.
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
  kerf_allow_unity(${name})
endforeach()

kerf_add_mpi_test(ParmetisDropIn.Narrow ${LOCAL_RANKS} 4 $<TARGET_FILE:parmetis_test>)
kerf_add_mpi_test(ParmetisDropIn.Wide ${LOCAL_RANKS} 4 $<TARGET_FILE:parmetis64_test>)
if(KERF_INSTALL AND "kerf_parmetis" IN_LIST KERF_PARMETIS_VARIANTS)
  kerf_add_mpi_test(ParmetisDropIn.Installed
    bash ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR})
endif()
