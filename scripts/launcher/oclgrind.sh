# shellcheck shell=bash
# Debian 12 is the last release with Oclgrind. Later ones get that build, in .cudalab/, and so give the same marks.

oclgrind_packages=(oclgrind liboclgrind-21.10 libllvm14 libxml2 libicu72)
# The rest of what they load is the system's own, since PoCL loads it into the same program.
oclgrind_needs=(debian-archive-keyring patchelf libedit2 libffi8 libreadline8t64 libz3-4)

# An apt with lists of its own, in the current folder. It checks Debian's signature as usual.
debian_12_apt() {
  apt-get -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null -o Dir::State::Lists="$PWD/lists" \
    -o Dir::State::Status=/dev/null -o Dir::Cache="$PWD" -o Acquire::Languages=none -o APT::Update::Error-Mode=any "$@"
}

# unpack_oclgrind FOLDER
unpack_oclgrind() (
  local package
  rm -rf "$1" && mkdir -p "$1"/{bin,download/lists/partial} && cd "$1/download" || exit
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian bookworm main" >sources.list
  debian_12_apt update && debian_12_apt download "${oclgrind_packages[@]}" || exit
  for package in *.deb; do dpkg-deb --extract "$package" . || exit; done
  # The old form of the path also serves the libraries that these load.
  # shellcheck disable=SC2016 # the loader expands it
  patchelf --force-rpath --set-rpath '$ORIGIN/..' usr/lib/oclgrind/*.so &&
    mv usr/lib/*-linux-gnu ../lib && mv usr/lib/oclgrind/* ../lib/oclgrind && mv usr/bin/oclgrind ../bin &&
    rm -r "$1/download"
)

install_oclgrind() (
  install_packages "${oclgrind_needs[@]}"
  say "Downloading Oclgrind from Debian 12 (about 55 MB)..."
  logged "Downloading Oclgrind" unpack_oclgrind "${local_tools:?}/oclgrind"
  mkdir -p "$local_tools/bin" && ln -sf ../oclgrind/bin/oclgrind "$local_tools/bin"
)
