# kerf under METIS's name. METIS has no CMake package of its own, so this sets the names that find modules commonly do.
get_filename_component(METIS_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(METIS_INCLUDE_DIR "${METIS_PREFIX}/include")
set(METIS_LIBRARY "${METIS_PREFIX}/lib/libmetis.so")
set(METIS_INCLUDE_DIRS "${METIS_INCLUDE_DIR}")
set(METIS_LIBRARIES "${METIS_LIBRARY}")

foreach(metis_target METIS::METIS METIS::metis metis)
  if(NOT TARGET ${metis_target})
    add_library(${metis_target} SHARED IMPORTED)
    set_target_properties(${metis_target} PROPERTIES IMPORTED_LOCATION "${METIS_LIBRARY}"
      IMPORTED_SONAME libmetis.so.5 INTERFACE_INCLUDE_DIRECTORIES "${METIS_INCLUDE_DIR}")
  endif()
endforeach()
unset(metis_target)
