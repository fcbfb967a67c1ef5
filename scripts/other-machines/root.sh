# shellcheck shell=bash
# A minimal Debian root, made with debootstrap, for the scripts in this folder. They need root and the network.
#
#   CUDALAB_ROOTS   where the roots and their logs are kept (default build/other-machines)

checkout=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../..
checkout=$(readlink -f "$checkout")
roots=$(readlink -m "${CUDALAB_ROOTS:-$checkout/build/other-machines}")

# shellcheck source=scripts/launcher/messages.sh
source "$checkout/scripts/launcher/messages.sh"

require_programs() {
  local program
  ((EUID == 0)) || die "this needs root, for debootstrap and mounts."
  for program in debootstrap unshare "$@"; do have "$program" || die "this needs $program."; done
}

# make_root NAME [12|13|testing] sets `root` to a fresh one, which has git and certificates beyond Debian's minimum.
make_root() {
  local release=${2:-12} options=(--variant=minbase "--include=ca-certificates,git")
  local base=$roots/base-$release
  local -A suites=([12]=bookworm [13]=trixie [testing]=testing)
  mkdir -p "$roots"
  if [[ ! -d $base ]]; then
    say "Making a Debian $release root..."
    rm -rf "$base.unfinished"
    debootstrap "${options[@]}" "${suites[$release]}" "$base.unfinished" >"$base.log" 2>&1 ||
      die_with_log debootstrap "$base.log"
    rm -f "$base.unfinished"/var/cache/apt/archives/*.deb
    mv "$base.unfinished" "$base"
  fi
  root=$roots/$1
  rm -rf "$root"
  cp -a "$base" "$root"
  : >"$root.log"
  # Behind a proxy or a mirror, the root must trust what this machine trusts.
  cp /etc/ssl/certs/ca-certificates.crt "$root/etc/host-certificates.crt"
  apt-config dump Acquire::Check-Valid-Until Acquire::Check-Date >"$root/etc/apt/apt.conf.d/host"
  cp /etc/resolv.conf /etc/hosts "$root/etc"
}

# enter SCRIPT replaces this shell with one inside the root. Its mounts and all its processes end with it.
enter() {
  # shellcheck disable=SC2016 # the inner shell expands it
  exec unshare --mount --pid --fork --kill-child sh -ec '
    mount --bind "$0" "$0"
    mount -t proc proc "$0/proc"
    mount -t sysfs -o ro sysfs "$0/sys"
    mount -t tmpfs tmpfs "$0/dev/shm"
    cd "$0"
    pivot_root . mnt # unlike chroot, this leaves users free to make namespaces, as bubblewrap does
    /bin/umount --lazy /mnt
    exec /usr/bin/env -i "$@"' "$root" \
    HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin {PIP_CERT,SSL_CERT_FILE,MAMBA_SSL_VERIFY}=/etc/host-certificates.crt \
    bash -c "$1" </dev/null
}

in_root() (enter "$1")

# timed WHAT SCRIPT runs it in the root, with its output in $root.log, and prints how long it took.
timed() {
  local TIMEFORMAT="$1: %0R s, of which CPU %0U s + %0S s"
  time in_root "$2" >>"$root.log" 2>&1 || die_with_log "$1" "$root.log"
}

# serve_checkout puts the last commit where the root can clone it from.
serve_checkout() {
  git init --quiet --bare --initial-branch=main "$root/srv/cudalab.git"
  git -C "$checkout" push --quiet "$root/srv/cudalab.git" HEAD:refs/heads/main
}
