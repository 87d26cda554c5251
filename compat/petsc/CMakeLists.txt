# libkerf_petsc: the MatPartitioning type `kerf`, which PETSc loads at run time. See docs/parmetis-drop-in.md.

if(NOT DEFINED KERF_PETSC OR KERF_PETSC)
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(PETSC QUIET IMPORTED_TARGET GLOBAL PETSc>=3.18)
  endif()
  if(PETSC_FOUND)
    # PETSc's headers refuse an MPI other than the one that it was built with.
    include(CheckCSourceCompiles)
    set(CMAKE_REQUIRED_LIBRARIES PkgConfig::PETSC MPI::MPI_CXX)
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    check_c_source_compiles("#include <petsc/private/matimpl.h>
      #ifdef PETSC_HAVE_MPIUNI
      #error This PETSc has no MPI
      #endif" KERF_PETSC_FITS_MPI)
  endif()
endif()
option(KERF_PETSC "Build the plug-in for PETSc (needs PETSc 3.18 on the same MPI)" ${KERF_PETSC_FITS_MPI})
if(NOT KERF_PETSC)
  return()
elseif(NOT PETSC_FOUND)
  message(FATAL_ERROR "KERF_PETSC is on, but pkg-config finds no PETSc 3.18 or later: set PKG_CONFIG_PATH")
elseif(NOT KERF_PETSC_FITS_MPI)
  unset(KERF_PETSC_FITS_MPI CACHE)
  message(FATAL_ERROR "KERF_PETSC is on, but the PETSc in ${PETSC_PREFIX} does not compile with kerf's MPI")
endif()

# PETSc derives the name of the function that it calls from the file's, which therefore has no version.
add_library(kerf_petsc MODULE partitioning.c)
target_compile_options(kerf_petsc PRIVATE -Wall -Wextra)
target_link_libraries(kerf_petsc PRIVATE kerf_mpi PkgConfig::PETSC)
set_target_properties(kerf_petsc PROPERTIES INSTALL_RPATH $ORIGIN)
if(KERF_INSTALL)
  install(TARGETS kerf_petsc LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
