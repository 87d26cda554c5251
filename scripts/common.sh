# shellcheck shell=bash
# What the scripts share. Nothing here reads standard input, writes standard output or changes the directory.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
venv=$build/venv
python_options=(-DKERF_PYTHON=ON -DKERF_PYTHON_STABLE_ABI=ON)
python_options+=("-DPython_EXECUTABLE=$venv/bin/python" "-DPython3_EXECUTABLE=$venv/bin/python")
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

say() { echo "kerf: $*" >&2; }

# timed LABEL COMMAND...
timed() {
  local TIMEFORMAT="kerf: $1 took %0R s, with %0U s of user and %0S s of system time"
  time "${@:2}"
}

# install_packages LIST...: installs the Debian packages of scripts/packages/LIST.txt that are missing.
install_packages() {
  local list package wanted=() missing=() as_root=()
  for list in "$@"; do
    mapfile -t -O "${#wanted[@]}" wanted < <(grep -Ev '^(#|$)' "$root/scripts/packages/$list.txt")
  done
  # Elsewhere than on Debian and Ubuntu, CMake names whatever is missing.
  command -v dpkg-query >/dev/null || return 0
  local installed
  installed=$(dpkg-query -W -f='${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null || true)
  for package in "${wanted[@]}"; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  say "installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  # apt waits for another installation, but not for another update, so the scripts take turns.
  local apt=(flock "$root/scripts/packages" "${as_root[@]}")
  apt+=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
  # One unreachable source fails the update, but need not hold the packages.
  "${apt[@]}" update </dev/null >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >/dev/null || {
    say "could not install them. As root, run: apt-get install ${missing[*]}"
    return 1
  }
}

# install_python_packages LIST...: installs scripts/packages/LIST.pip in build/venv, unless that list is there already.
install_python_packages() {
  local list
  if [[ ! -x $venv/bin/pip ]]; then
    install_packages python
    python3 -m venv "$venv" >&2
  fi
  for list in "$@"; do
    cmp -s "$root/scripts/packages/$list.pip" "$venv/$list.pip" && continue
    say "installing the Python packages of scripts/packages/$list.pip"
    "$venv/bin/pip" install --quiet --no-compile --disable-pip-version-check -r "$root/scripts/packages/$list.pip" \
      </dev/null >&2
    cp "$root/scripts/packages/$list.pip" "$venv/$list.pip"
  done
}

# Ubuntu 22.04's CMake is too old, so Kitware's wheel stands in for it there.
install_build_tools() {
  install_packages build
  local version
  version=$(cmake --version | awk 'NR == 1 { print $3 }')
  if ! printf '%s\n' 3.25 "$version" | sort -CV; then
    install_python_packages cmake
    PATH=$venv/bin:$PATH
  fi
}

is_configured() { [[ -f $build/build.ninja || -f $build/Makefile ]]; }

# configure [CMAKE_ARGUMENT...]: keeps the choices that build/ already holds.
configure() {
  local first=()
  if [[ ! -f $build/CMakeCache.txt ]]; then
    # Each architecture costs a compilation, so these builds are for this machine's GPUs alone.
    first=(-G "${CMAKE_GENERATOR:-Ninja}" "-DCMAKE_CUDA_ARCHITECTURES=${CUDAARCHS:-native}")
    first+=(--no-warn-unused-cli)
  fi
  cmake -S "$root" -B "$build" "${first[@]}" "$@" </dev/null >&2
}

# Passes on the steps that Ninja or Make counts, such as "[3/40] Building CXX object ...".
show_progress() {
  local line
  while IFS= read -r line; do
    [[ ! $line =~ ^\[[\ 0-9/%]+\]\ (Building|Linking) ]] || say "$line"
  done
}

# build_quietly TARGET...: installs, configures and builds what the targets need. Shows its steps, or on failure the log.
build_quietly() {
  install_build_tools
  mkdir -p "$build"
  (
    flock 9 # Several commands may start at once.
    [[ -x $build/bin/kerf ]] || say "building in $build, which takes a few minutes the first time"
    if ! { { is_configured || configure -DKERF_UNITY=ON; } && cmake --build "$build" -j "$jobs" --target "$@"; } \
      </dev/null 2>&1 | tee "$build/build.log" | show_progress; then
      tail -n 60 "$build/build.log" >&2
      say "the build failed; the whole log is $build/build.log"
      exit 1
    fi
    grep '^kerf: warning: ' "$build/build.log" >&2 || true
  ) 9>"$build/.lock"
}
