# The `cross` task of tools/dev: other architectures, with Debian's cross compilers and qemu-user.

# For each Debian architecture: the GNU triplet, then qemu's name, meson's CPU family and the byte order.
declare -A cross_targets=(
  [armhf]='arm-linux-gnueabihf arm arm little'
  [arm64]='aarch64-linux-gnu aarch64 aarch64 little'
  [s390x]='s390x-linux-gnu s390x s390x big'
)

# make_sysroot ARCH FOLDER PACKAGES...
# Installed beside the host's, a foreign package must have the same version, and some replace the host's own.
# So apt gets a state of its own, in which nothing is installed, and what it fetches is only unpacked.
make_sysroot() {
  local arch=$1 sysroot=$2 state=$2.apt
  shift 2
  [[ -e $sysroot/packages && $(<"$sysroot/packages") == "$*" ]] && return
  rm -rf "$sysroot" "$state"
  mkdir -p "$sysroot" "$state/lists/partial" "$state/archives/partial"
  touch "$state/status"
  local apt=(apt-get -qq -o "APT::Architecture=$arch" -o "APT::Architectures=$arch" -o "APT::Sandbox::User=$(id -un)"
    -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state")
  "${apt[@]}" update >&2
  "${apt[@]}" install -y --download-only --no-install-recommends "$@" >&2
  for package in "$state"/archives/*.deb; do dpkg-deb -x "$package" "$sysroot"; done
  # An absolute link would lead out of the sysroot.
  find "$sysroot" -type l -lname '/*' | while read -r link; do ln -sfn "$sysroot$(readlink "$link")" "$link"; done
  rm -rf "$state"
  echo "$*" >"$sysroot/packages"
}

# cross ARCH MESON_OPTIONS...
cross() {
  local arch=$1 triplet qemu family endian
  shift
  [[ -v cross_targets[$arch] ]] || { echo "tools/dev: '$arch' is none of: ${!cross_targets[*]}" >&2; return 2; }
  read -r triplet qemu family endian <<<"${cross_targets[$arch]}"
  local home=$root/build-cross/$arch
  local sysroot=$home/sysroot build=$home/build

  need "g++-$triplet" qemu-user meson ninja-build pkg-config "${script_test_packages[@]}"
  make_sysroot "$arch" "$sysroot" "${library_packages[@]}" "${gtest_packages[@]}"
  [[ -e $home/machine.ini ]] || cat >"$home/machine.ini" <<END
[binaries]
c = ['$triplet-gcc', '--sysroot=$sysroot']
cpp = ['$triplet-g++', '--sysroot=$sysroot']
ar = '$triplet-ar'
strip = '$triplet-strip'
pkgconfig = 'pkg-config'
exe_wrapper = ['qemu-$qemu', '-L', '$sysroot']

[properties]
sys_root = '$sysroot'
pkg_config_libdir = ['$sysroot/usr/lib/$triplet/pkgconfig', '$sysroot/usr/share/pkgconfig']
boost_includedir = '$sysroot/usr/include'
boost_librarydir = '$sysroot/usr/lib/$triplet'

[host_machine]
system = 'linux'
cpu_family = '$family'
cpu = '$family'
endian = '$endian'
END
  local first_time=()
  [[ -e $build/build.ninja ]] || first_time=(--cross-file "$home/machine.ini")
  configure "$build" "${first_time[@]}" -Dtests=true "$@"
  ninja -C "$build" tools/traceevt tests/unit_tests tests/compat/compat_test
  meson test -C "$build" --no-rebuild --print-errorlogs --timeout-multiplier 4 unit compat

  printf '#!/bin/sh\nexec qemu-%s -L "%s" "%s" "$@"\n' "$qemu" "$sysroot" "$build/tools/traceevt" >"$home/traceevt"
  chmod +x "$home/traceevt"
  TRACEEVT=$home/traceevt EMULATED_BYTE_ORDER=$endian pytest-3 -q -p no:cacheprovider \
    ${CROSS_TESTS:-tests/cli/test_golden.py tests/cli/test_large_files.py}
}
