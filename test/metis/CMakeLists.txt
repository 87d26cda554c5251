# The drop-ins are tested from outside, as a program that was built for METIS meets them.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Every variant with a test, whichever are to be installed.
foreach(name kerf_metis kerf_metis64 kerf_metis_521 kerf_metis64_521 kerf_metis64_master_double)
  if(NOT TARGET ${name})
    kerf_add_metis_variant(${name})
  endif()
endforeach()

function(kerf_add_drop_in_tests script)
  foreach(suite IN LISTS ARGN)
    add_test(NAME MetisDropIn.${suite} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} -v ${suite})
    set_tests_properties(MetisDropIn.${suite} PROPERTIES LABELS cpu SKIP_REGULAR_EXPRESSION "OK \\(skipped="
      ENVIRONMENT "KERF_LIBRARY_FOLDER=$<TARGET_FILE_DIR:kerf_metis>;KERF_LIBDIR=${CMAKE_INSTALL_LIBDIR}"
      ENVIRONMENT_MODIFICATION PYTHONPATH=path_list_append:${PROJECT_SOURCE_DIR}/test/apps)
  endforeach()
endfunction()

kerf_add_drop_in_tests(drop_in_test.py Variants Graphs BadInput Meshes Environment Preloaded Gmsh)
kerf_add_drop_in_tests(ordering_test.py Orderings)
if(TARGET kerf_cli)
  kerf_add_drop_in_tests(ordering_test.py Cholmod)
endif()
if(KERF_INSTALL AND "kerf_metis" IN_LIST KERF_METIS_VARIANTS)
  kerf_add_drop_in_tests(drop_in_test.py Installed)
  kerf_add_drop_in_tests(ordering_test.py UnderMetisName)
endif()
