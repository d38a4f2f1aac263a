# shellcheck shell=bash
# Sourced by ./dev. Each need_* function installs what is missing for one kind of work.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/lowdim
export CCACHE_DIR=${CCACHE_DIR:-$cache/ccache} CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
export PYTHONDONTWRITEBYTECODE=1

say() { echo "dev: $*" >&2; }
fail() { say "$*"; exit 1; }
has() { command -v "$1" >/dev/null; }
on_debian() { grep -qsx ID=debian /etc/os-release; }

# The first dotted number in a tool's answer to --version, or nothing.
version_of() { "$1" --version 2>/dev/null | grep -oE '[0-9]+(\.[0-9]+)+' | sed -n 1p || true; }

# is_new TOOL LEAST_VERSION
is_new() { printf '%s\n' "$2" "$(version_of "$1")" | sort -CV; }

# Elsewhere than on Debian and its kin, the user installs the equivalents (docs/building.md).
need_packages() {
  has apt-get || return 0
  local package missing=() sudo=() answer
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]}"
  if ((EUID != 0)); then
    [[ -t 0 ]] || fail "run: sudo apt-get install ${missing[*]}"
    read -r -p "dev: use sudo to install them? [y/N] " answer
    [[ $answer == [yY]* ]] || fail "nothing was installed"
    sudo=(sudo)
  fi
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# need_conda NAME PACKAGE...
need_conda() {
  local prefix=$cache/$1
  shift
  [[ -e $prefix/.complete ]] && return 0
  say "installing $* into $prefix"
  micromamba create -q -y -p "$prefix" -c conda-forge "$@" >&2
  touch "$prefix/.complete"
}

# need_newer TOOL NAME LEAST_VERSION CONDA_PACKAGE...
# Installs conda-forge's build of a tool that is missing or too old, and sets $prefix to its folder.
need_newer() {
  local found
  found=$(version_of "$1")
  prefix=$cache/$1-$3
  [[ ! -e $prefix/.complete ]] || return 0
  say "lowdim needs $2 $3 or later, and '$1' is ${found:-missing}"
  has micromamba || fail "install micromamba, with which ./dev gets that and its other tools:" \
    "https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
  need_conda "$1-$3" "${@:4}"
}

# debian_apt TOOL ARGUMENT... runs it on Debian's source packages, leaving the system's own apt
# configuration alone.
debian_apt() {
  "$1" -o Dir::Etc::SourceList="$cache/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o Dir::State::Lists="$cache/apt/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache= \
    -o APT::Sandbox::User="$(id -un)" "${@:2}"
}

# Fetches the lists of source packages from the mirror that apt uses, once in a run.
need_debian_lists() {
  [[ -z ${debian_mirror:-} ]] || return 0
  on_debian || return 1
  # shellcheck disable=SC2016  # apt expands them
  debian_mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' \
    'Created-By: Packages' 'Component: main' |
    awk '!found && $1 ~ /^mirror\+|\/debian\/$/ && $2 !~ /security/ { print found = $1 }')
  [[ $debian_mirror ]] || return 1
  need_packages dpkg-dev debian-archive-keyring
  mkdir -p "$cache/apt/lists/partial"
  printf "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] %s %s main\n" \
    "$debian_mirror" trixie "$debian_mirror" forky >"$cache/apt/sources.list"
  debian_apt apt-get -qq update >&2
}

# unpack_debian RELEASE PACKAGE FOLDER
# A release may list a version before its mirrors have it, so each is tried, the newest first.
unpack_debian() {
  need_debian_lists || return 1
  local version
  for version in $(debian_apt apt-cache madison "$2" |
    awk -v release="$1/main" '$6 == release { print $3 }' | sort -rV); do
    if (cd "$3" && debian_apt apt-get -qq source "$2=$version" &>/dev/null); then
      mv "$3"/*/ "$3/package"
      return 0
    fi
  done
  return 1
}

# unpack_conda PACKAGE=VERSION FOLDER
unpack_conda() {
  has micromamba || return 1
  micromamba create -q -y --no-deps --always-copy -p "$2/package" -c conda-forge "$1" >&2 || return 1
  local unpacked
  unpacked=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$2"/package/conda-meta/*.json)
  cp -r "$unpacked/info/licenses" "$2/licenses"
}

# need_sources NAME...
# Unpacks these libraries of cmake/libraries.txt from their packages. Whichever cannot be had that
# way is left to CMake, which fetches it from upstream.
need_sources() {
  export LOWDIM_SOURCES=$cache/sources
  local name tag package origin folder work
  for name in "$@"; do
    read -r _ tag _ package < <(grep "^$name " cmake/libraries.txt)
    [[ ! -d $LOWDIM_SOURCES/$name-$tag ]] || continue
    IFS=:/ read -r origin package folder <<<"$package"
    mkdir -p "$LOWDIM_SOURCES"
    work=$(mktemp -d "$cache/unpack.XXXXXX")
    if [[ $origin == conda ]]; then
      unpack_conda "$package" "$work" && cp -r "$work"/licenses/* "$work/package/$folder"
    else
      unpack_debian "$origin" "$package" "$work"
    fi && mv "$work/package/$folder" "$LOWDIM_SOURCES/$name-$tag" &&
      say "unpacked $name from $origin:$package into $LOWDIM_SOURCES"
    rm -rf "$work"
  done
}

# A compiler that is named in CXX, and any Clang, is left to CMake to judge.
need_gcc() {
  local prefix
  if [[ ${CXX:-} ]] || is_new c++ 16 || [[ $(c++ --version 2>&1) == *clang* ]]; then
    return 0
  elif has g++-16; then
    export CC=gcc-16 CXX=g++-16
  else
    need_newer c++ GCC 16 gcc=16 gxx=16
    # It is to use the system's C library, which SDL2 was built for, and not the one that it brings.
    need_packages libc6-dev
    export CC="$prefix/bin/gcc --sysroot=/" CXX="$prefix/bin/g++ --sysroot=/"
  fi
}

need_compiler() {
  local prefix
  need_gcc
  if ! is_new cmake 4.4; then
    need_newer cmake CMake 4.4 cmake=4.4
    PATH=$prefix/bin:$PATH
  fi
  need_packages ninja-build ccache git ca-certificates
  if ! has ninja; then
    need_newer ninja Ninja 1.11 ninja
    PATH=$prefix/bin:$PATH
  fi
  if has ccache; then export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache; fi
  need_sources cli11 eigen highway jpeg json kissfft png stb tiff webp xxhash zlib
}

need_app_sources() {
  need_compiler
  need_sources doctest imgui
}

need_desktop() {
  need_app_sources
  need_packages libsdl2-dev libgl-dev
}

# need_cross windows|arm
need_cross() {
  need_app_sources
  has micromamba || fail "install micromamba, with which ./dev gets the cross compiler"
  if [[ $1 == windows ]]; then
    need_conda gcc-windows gxx_impl_win-64=15
    need_sources sdl
  else
    need_conda gcc-arm gxx_impl_linux-aarch64=15 sysroot_linux-aarch64=2.28
  fi
  PATH=$PATH:$cache/gcc-$1/bin
}

# need_emulator windows|arm
need_emulator() {
  if [[ $1 == windows ]]; then
    need_packages wine wine64
    # Without the two DLLs, Wine does not offer to download Mono and Gecko.
    export WINEPREFIX=$cache/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml=
    [[ -d $WINEPREFIX ]] || wineboot --init &>/dev/null
  else
    need_packages qemu-user
  fi
}

# Clang would take the headers of the system's GCC, which may be an older one than ours.
need_clang() {
  need_app_sources
  need_packages "$@"
  LOWDIM_GCC_DIR=$(dirname "$(${CXX:-c++} -print-libgcc-file-name)")
  export LOWDIM_GCC_DIR
}

need_node() {
  local prefix
  if ! is_new node 26; then
    need_newer node Node.js 26 nodejs=26
    PATH=$prefix/bin:$PATH
  fi
  if [[ ! node_modules/.package-lock.json -nt package-lock.json ]]; then
    say "installing the npm packages"
    npm ci --silent >&2
  fi
}

# The user's own Emscripten 4, else conda-forge's where there is micromamba, else the official emsdk.
need_emscripten() {
  need_app_sources
  need_sources fmt sdl
  if has emcc && [[ $(emcc -dumpversion) == 4.* ]]; then
    return 0
  elif has micromamba; then
    need_conda emscripten emscripten=4.0.9
    # The Binaryen that comes with it cannot link at -O3.
    need_conda binaryen binaryen=121
    export PATH=$cache/emscripten/bin:$PATH EM_BINARYEN_ROOT=$cache/binaryen
  else
    if [[ ! -e $cache/emsdk/.emscripten ]]; then
      need_packages python3 xz-utils
      say "installing emsdk into $cache/emsdk"
      [[ -d $cache/emsdk ]] ||
        git clone -q --depth 1 https://github.com/emscripten-core/emsdk.git "$cache/emsdk"
      "$cache/emsdk/emsdk" install 4.0.9 && "$cache/emsdk/emsdk" activate 4.0.9
    fi
    # shellcheck disable=SC1091  # not ours
    EMSDK_QUIET=1 source "$cache/emsdk/emsdk_env.sh"
  fi
}

# Only Debian has these packages: Ubuntu's browsers are snaps.
need_browser() {
  need_node
  if ! has chromium && on_debian; then need_packages chromium; fi
  has chromium || fail "install Chromium, so that 'chromium' is on PATH"
}

need_other_browsers() { if on_debian; then need_packages firefox-esr webkit2gtk-driver; fi; }

# Sets $python to an interpreter with NumPy and Pillow, for the oracle.
# The tests' interpreter is named at once, because any command may be the one that configures them.
if has apt-get; then python=/usr/bin/python3; else python=python3; fi
export LOWDIM_PYTHON=$python
need_python() { need_packages python3-numpy python3-pil; }

# Sets $pytorch to an interpreter with PyTorch, and with what builds and checks the Python package.
need_pytorch() {
  local packages=(numpy scipy pillow scikit-image nanobind scikit-build-core mypy)
  if has micromamba; then
    need_conda pytorch python pip pytorch-cpu "${packages[@]}"
    pytorch=$cache/pytorch/bin/python
  else
    pytorch=$cache/pytorch-venv/bin/python
    "$pytorch" -c 'import torch' 2>/dev/null && return 0
    need_packages python3-venv python3-dev
    say "installing PyTorch into $cache/pytorch-venv"
    python3 -m venv "$cache/pytorch-venv"
    "$pytorch" -m pip install -q torch "${packages[@]}"
  fi
}
