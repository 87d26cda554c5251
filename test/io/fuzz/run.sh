#!/usr/bin/env bash
# Usage: test/io/fuzz/run.sh [SECONDS [PARSER...]]
# Fuzzes each parser (default: every folder of corpus/) for that long (default 60), under ASan and UBSan.
# Needs clang and libclang-rt-dev. An input that fails is saved in build/fuzz/; once fixed, add it to corpus/.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
build=$(realpath -m "$here/../../../build/fuzz")
seconds=${1:-60}
parsers=("${@:2}")
((${#parsers[@]})) || mapfile -t parsers < <(ls "$here/corpus")

cmake -S "$here" -B "$build" -DCMAKE_CXX_COMPILER=clang++
cmake --build "$build" -j "$(nproc)"
status=0
for parser in "${parsers[@]}"; do
  mkdir -p "$build/$parser"
  KERF_FUZZ_PARSER=$parser "$build/fuzz" -max_total_time="$seconds" -max_len=512 -timeout=20 -malloc_limit_mb=128 \
    -verbosity=0 -print_funcs=0 -print_final_stats=1 -artifact_prefix="$build/$parser-" \
    "$build/$parser" "$here/corpus/$parser" || status=1
done
exit "$status"
