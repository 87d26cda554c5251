#!/usr/bin/env bash
# Usage: check.sh CASE BUILD_FOLDER LIBDIR [MPICXX]
# Uses kerf as its users do: from outside the tree, and from a package that was unpacked somewhere else.
set -euo pipefail
case=$1 build=$2 libdir=$3 mpicxx=${4:-}
consumer=$(dirname "$(readlink -f "$0")")/consumer
mpi_consumer=$consumer/../mpi_consumer
source=$consumer/../../..
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
prefix=$work/prefix
export CUDACXX=/bin/false # Whatever asks for a CUDA compiler fails.

install() {
  cmake --install "$build" --prefix "$work/elsewhere" >/dev/null
  mv "$work/elsewhere" "$prefix"
}

skip_without() { command -v "$1" >/dev/null || { echo "$1 is not installed" && exit 77; }; }

# expect_output TEXT COMMAND...
expect_output() {
  local answer
  answer=$("${@:2}") || { echo "$answer" && return 1; }
  diff <(echo "$answer") - <<<"$1"
}

expect_answer() { expect_output "cut 1, ghosts 1" "$@"; }
expect_answer_on_ranks() { expect_output "cut 1, rows 2" timeout 120 "$LOCAL_RANKS" 2 "$@"; }

# configure PROJECT LANGUAGES [CMAKE_ARGUMENT...]
configure() {
  cmake -S "$1" -B out "-DLANGUAGES=$2" "-DCMAKE_PREFIX_PATH=$prefix" --no-warn-unused-cli \
    "-DCMAKE_Fortran_FLAGS=-std=f2008 -O2 -Wall -Werror -fcheck=bounds" "${@:3}"
}

# with_find_package LANGUAGES PROGRAM...
with_find_package() {
  install
  configure "$consumer" "$1"
  cmake --build out
  for program in "${@:2}"; do expect_answer "out/$program"; done
}

# with_mpi_component LANGUAGE PROGRAM...
with_mpi_component() {
  install
  # Of several MPIs, FindMPI takes the one whose launcher it is given.
  configure "$mpi_consumer" "$1" "-DMPIEXEC_EXECUTABLE=$MPIEXEC"
  cmake --build out
  for program in "${@:2}"; do expect_answer_on_ranks "out/$program"; done
}

declared_in() { sed -nE 's/^KERF_API[^(]*[ *](kerf_\w+)\(.*/\1/p' "$@" | sort; }
defined_in() { nm --defined-only "$@" | awk 'NF == 3 { print $3 }' | sort; }

# kerf leaves its programs, tests and install rules out of a parent project, and its build type alone.
configure_as_subproject() {
  cmake -S "$consumer" -B out -DLANGUAGES=C -DKERF_CUDA=OFF -DKERF_UNITY=ON "$1"
  for option in APPS TESTS INSTALL; do grep -x "KERF_$option:BOOL=OFF" out/CMakeCache.txt; done
  grep -x 'CMAKE_BUILD_TYPE:STRING=' out/CMakeCache.txt
}

case $case in
  C | CXX) with_find_package "$case" with_shared with_static ;;
  Fortran)
    skip_without gfortran
    FC=gfortran with_find_package "Fortran;C" with_shared
    ;;
  PkgConfig)
    skip_without pkg-config
    install
    export PKG_CONFIG_PATH=$prefix/$libdir/pkgconfig
    read -ra flags < <(pkg-config --cflags --libs kerf)
    cc -std=c99 "$consumer/consumer.c" "${flags[@]}" -o shared
    LD_LIBRARY_PATH=$prefix/$libdir expect_answer ./shared
    readelf -d shared | grep -E 'NEEDED.*\[libkerf\.so\.[0-9]+\]'
    rm "$prefix/$libdir"/libkerf.so*
    read -ra flags < <(pkg-config --static --cflags --libs kerf)
    cc -std=c99 "$consumer/consumer.c" "${flags[@]}" -o static
    expect_answer ./static
    ;;
  ExportsExactlyTheApi)
    install
    cd "$prefix/$libdir"
    if [[ -e libkerf_mpi.so ]]; then
      diff <(declared_in "$prefix/include/kerf/mpi.h") <(defined_in -D libkerf_mpi.so)
      rm "$prefix/include/kerf/mpi.h"
    fi
    diff <(declared_in "$prefix"/include/kerf/*.h) <(defined_in -D libkerf.so)
    diff <(declared_in "$prefix"/include/kerf/*.h) <(defined_in -g libkerf.a)
    { ldd libkerf.so && nm -Du libkerf.so && nm -u libkerf.a; } >"$work/needed"
    if grep -E 'libmpi|\b(P?MPI|ompi)_' "$work/needed"; then exit 1; fi
    ;;
  MpiC | MpiCXX) with_mpi_component "${case#Mpi}" with_mpi ;;
  MpiFortran)
    skip_without gfortran
    FC=gfortran with_mpi_component Fortran with_mpi with_mpi_f08
    ;;
  MpiPkgConfig)
    skip_without pkg-config
    skip_without "$mpicxx"
    install
    read -ra flags < <(PKG_CONFIG_PATH=$prefix/$libdir/pkgconfig pkg-config --cflags --libs kerf-mpi)
    "$mpicxx" -std=c++17 "$mpi_consumer/consumer.cpp" "${flags[@]}" "-Wl,-rpath,$prefix/$libdir" -o program
    expect_answer_on_ranks ./program
    ;;
  MpiIsOptional)
    # On a machine without MPI, only a project that asks for the component fails.
    install
    if configure "$mpi_consumer" C -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON 2>errors; then exit 1; fi
    grep "The component mpi needs MPI" errors
    rm -r out
    configure "$consumer" C -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
    ;;
  Archive)
    cpack --config "$build/CPackConfig.cmake" -B archives
    mkdir "$prefix"
    tar -xf archives/kerf-*.tar.gz -C "$prefix" --strip-components=1
    ls "$prefix/$libdir"/{libkerf.so,libkerf.a,cmake/kerf/kerfConfig.cmake} "$prefix/include/kerf/kerf.h"
    if [[ -x $build/bin/kerf ]]; then "$prefix/bin/kerf" --version; fi
    ;;
  AddSubdirectory)
    # FetchContent ends in add_subdirectory, so compiling kerf there will do for both.
    configure_as_subproject "-DKERF_FOLDER=$source"
    cmake --build out --target consumer
    ;;
  FetchContent)
    skip_without git
    git init -q -b main repository
    cp -r "$source"/{CMakeLists.txt,cmake,include,src,cuda,compat,apps} repository
    git -C repository add .
    git -C repository -c user.name=test -c user.email=test@example.invalid commit -qm Sources
    configure_as_subproject "-DKERF_URL=file://$work/repository"
    cmake out -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-O0
    cmake --build out -j 1 --target with_shared with_static
    for program in with_shared with_static; do expect_answer "out/$program"; done
    ;;
  *) exit 2 ;;
esac
