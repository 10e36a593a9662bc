# Sourced by tools/dev: Debian packages of the command and the libraries, in build-deb/.

# pack NAME SUMMARY DEPENDS PATH...: moves those paths out of the installed tree, and into a package.
pack() {
  local name=$1 summary=$2 depends=$3 tree=build-deb/trees/$1 path
  shift 3
  for path in "$@"; do
    mkdir -p "$tree/$(dirname "${path#build-deb/root/}")"
    mv "$path" "$tree/${path#build-deb/root/}"
  done
  mkdir -p "$tree/DEBIAN"
  [[ $name != lib* || $name == *-dev ]] || echo 'activate-noawait ldconfig' >"$tree/DEBIAN/triggers"
  cat >"$tree/DEBIAN/control" <<END
Package: $name
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-$(git config user.name)} <${DEBEMAIL:-$(git config user.email)}>
Section: devel
Priority: optional
Installed-Size: $(du -sk "$tree" | cut -f1)
Depends: $depends
Recommends: libarchive13, libelf1, libipt2
Description: $summary
END
  dpkg-deb --root-owner-group --build "$tree" build-deb >&2
}

# The packages that own the libraries which these files load.
packages_needed_by() {
  local name
  for name in $(readelf -d "$@" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p' | grep -v 'traceevt\|kbuf' | sort -u); do
    dpkg -S "*/$multiarch/$name" | cut -d: -f1
  done | sort -u | paste -sd,
}

make_packages() {
  local multiarch version runtime lib private
  multiarch=$(dpkg-architecture -qDEB_HOST_MULTIARCH)
  lib=build-deb/root/usr/lib/$multiarch
  private=/usr/lib/$multiarch/traceevt
  rm -rf build-deb/{root,trees} build-deb/*.deb
  LDFLAGS=-Wl,-rpath,$private configure build-deb/build --prefix /usr --libdir "lib/$multiarch" -Dstrip=true
  meson install -C build-deb/build --quiet --destdir "$PWD/build-deb/root"
  version=$(build-deb/build/tools/traceevt --version | cut -d' ' -f2)
  # Debian 12's C++ runtime is older than the compiler, so the compiler's goes where only these files look.
  runtime=$(realpath "$(g++ -print-file-name=libstdc++.so)")
  if ! dpkg -S "$runtime" &>/dev/null; then strip "$runtime" -o "build-deb/root$private/libstdc++.so.6"; fi
  local library=libtraceevt${version%.*}
  pack "$library" 'Libraries that read Linux kernel traces' "$(packages_needed_by "$lib"/*.so.*)" \
    "$lib"/*.so.* "$lib/traceevt"
  pack traceevt 'Reads Linux kernel traces: trace.dat, perf.data and their text' \
    "$library (= $version),$(packages_needed_by build-deb/root/usr/bin/traceevt)" build-deb/root/usr/{bin,share}
  pack libtraceevt-dev 'Headers and static libraries of traceevt' "$library (= $version),libboost-dev" build-deb/root/usr
}
