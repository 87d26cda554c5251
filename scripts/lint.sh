#!/usr/bin/env bash
# Usage: scripts/lint.sh [PATH...]
# Runs clang-format, clang-tidy, ruff and mypy on the sources under the paths, or on all. Any warning fails.
set -euo pipefail
source "$(dirname "$(readlink -f "$0")")/common.sh"

install_packages build test lint
[[ -n ${CLANG_TIDY:-} ]] || install_packages tidy
install_build_tools
install_python_packages python-build lint
is_configured || configure -DKERF_TESTS=ON -DKERF_SIMULATOR=ON "${python_options[@]}"

paths=()
for path in "${@:-$root}"; do paths+=("$(realpath -e "$path")"); done
cd "$root"
# Outside a checkout this fails, rather than finding nothing to check.
sources=$(git ls-files --cached --others --exclude-standard -- "${paths[@]}")

status=0
# check EXTENSIONS COMMAND...: runs the command on the files with those extensions, if there are any.
check() {
  local files
  mapfile -t files < <(grep -E "\.($1)\$" <<<"$sources")
  ((${#files[@]} == 0)) || "${@:2}" "${files[@]}" || status=1
}

check 'c|h|cpp|hpp|cu|cuh' clang-format --dry-run --Werror
check 'pyi?' "$venv/bin/ruff" check --no-cache
check 'pyi?' "$venv/bin/ruff" format --no-cache --check
if (($# == 0)); then
  "$venv/bin/mypy" --cache-dir "$build/mypy" python/kerf bench/run.py bench/effort.py bench/distributed.py bench/parmetis.py \
    bench/features.py scripts/*.py || status=1
fi
check 'c|cpp|cu' python3 scripts/tidy.py --build "$build" --jobs "$jobs"
exit "$status"
