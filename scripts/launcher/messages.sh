# shellcheck shell=bash
# The launcher speaks on standard error only: standard output may be the tool's JSON.

say() { printf '%s\n' "$@" >&2; }

no_space="No space left on device|Disk quota exceeded|enough free space"

# Prints a folder that we write to, if its disk has under 20 MB left.
full_folder() {
  local folder
  for folder in "${TMPDIR:-/tmp}" "${CUDALAB_BUILD_DIR:-}" "${CUDALAB_ROOT:-}"; do
    if [[ -w $folder ]] && (($(df --output=avail --block-size=1M "$folder" | tail -n 1) < 20)); then
      echo "$folder"
      return
    fi
  done
}

die() {
  local full
  full=$(full_folder)
  say "cudalab: $1" "${@:2}" ${full:+"The disk that holds $full is full. Free some space, and run this again."}
  exit 2
}

# die_with_log WHAT LOG
die_with_log() {
  say "$(tail -n 60 "$2")"
  # pip and the compilers delete their unfinished files, so the disk may have room again by now.
  if grep -qE "$no_space" "$2"; then die "$1 failed, because the disk is full. Setting up takes about 2 GB."; fi
  die "$1 failed. The whole log is in $2"
}

have() { command -v "$1" >/dev/null; }

# wait_for_lock DESCRIPTOR WHAT
wait_for_lock() {
  flock --nonblock "$1" && return
  flock --wait 2 "$1" && return
  say "Waiting for another cudalab command to finish $2..."
  flock "$1"
}
