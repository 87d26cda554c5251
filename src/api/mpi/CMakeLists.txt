# libkerf_mpi: MPI as a transport for libkerf. See docs/distributed.md.

add_library(kerf_mpi_transport OBJECT transport.cpp)
target_link_libraries(kerf_mpi_transport PRIVATE kerf_options PUBLIC MPI::MPI_CXX ${CMAKE_DL_LIBS})

add_library(kerf_mpi SHARED entry.cpp)
# A project in C alone has no MPI::MPI_CXX.
target_link_libraries(kerf_mpi PRIVATE kerf_options kerf_mpi_transport PUBLIC kerf_shared
  INTERFACE $<TARGET_NAME_IF_EXISTS:MPI::MPI_C> $<TARGET_NAME_IF_EXISTS:MPI::MPI_CXX>)
# MPI calls back into the library when a communicator is freed, so it is never unloaded.
set(exports ${PROJECT_SOURCE_DIR}/cmake/kerf.map)
target_link_options(kerf_mpi PRIVATE "LINKER:--version-script=${exports}" "LINKER:-z,nodelete")
set_target_properties(kerf_mpi PROPERTIES EXPORT_NAME mpi VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  INSTALL_RPATH $ORIGIN LINK_DEPENDS ${exports})
kerf_make_preloadable(kerf_mpi OWN_UNWINDER)
add_library(kerf::mpi ALIAS kerf_mpi)
if(KERF_INSTALL)
  install(TARGETS kerf_mpi EXPORT kerf)
endif()
