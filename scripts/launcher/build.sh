# shellcheck shell=bash
# Brings the tool and the simulator up to date, in silence when they already are.

# CMake refuses a cache from before the checkout moved.
has_cache() {
  local cache=$CUDALAB_BUILD_DIR/CMakeCache.txt
  [[ -e $CUDALAB_BUILD_DIR/build.ninja && -e $cache ]] &&
    [[ $(sed -n 's/^CMAKE_HOME_DIRECTORY:INTERNAL=//p' "$cache") -ef $CUDALAB_ROOT ]]
}

describe_toolkit() { stat --dereference --format='%n %s %Y' "${nvcc:?}" && echo "${host_compiler:-}"; }

is_configured() { has_cache && [[ $(cat "$CUDALAB_BUILD_DIR/.toolkit" 2>/dev/null) == "$(describe_toolkit)" ]]; }

# shellcheck disable=SC2120 # CI passes options for CMake
configure() {
  local log=$CUDALAB_BUILD_DIR/configure.log
  say "Configuring cudalab..."
  has_cache || rm -rf "$CUDALAB_BUILD_DIR"/{CMakeCache.txt,build.ninja}
  (cd "$CUDALAB_ROOT" && cmake --preset release -B "$CUDALAB_BUILD_DIR" "$@") </dev/null >"$log" 2>&1 ||
    die_with_log "Configuring" "$log"
  describe_toolkit >"$CUDALAB_BUILD_DIR/.toolkit"
}

# Turns Ninja's output into one live line on a terminal, and into a line for each quarter elsewhere.
show_progress() {
  local line finished total quarter=-1 drawn=
  while IFS= read -r line; do
    [[ $line =~ ^\[([0-9]+)/([0-9]+)\]\  && $line != *"Re-checking globbed"* && $line != *"Re-running CMake"* ]] || continue
    finished=${BASH_REMATCH[1]} total=${BASH_REMATCH[2]}
    if [[ -t 2 ]]; then
      printf '\r\033[KBuilding cudalab: %d of %d' "$finished" "$total" >&2
      drawn=yes
    elif ((4 * finished / total > quarter)); then
      quarter=$((4 * finished / total))
      say "Building cudalab: $finished of $total"
    fi
  done
  if [[ $drawn ]]; then printf '\r\033[K' >&2; fi
}

build_tool() {
  local log=$CUDALAB_BUILD_DIR/build.log
  if ! mkdir -p "$CUDALAB_BUILD_DIR" || [[ ! -w $CUDALAB_BUILD_DIR ]]; then
    die "cannot write to $CUDALAB_BUILD_DIR. Set CUDALAB_BUILD_DIR to a folder of your own."
  fi
  if [[ $CUDALAB_ROOT$CUDALAB_BUILD_DIR == *[\'\&?]* ]] && ! at_least "$(ninja --version)" 1.13; then
    say "This folder's path holds ', & or ?. Ninja before 1.13 misreads those, and builds everything again each time." \
      "To avoid the wait, move or rename the folder."
  fi
  {
    wait_for_lock 9 "building"
    is_configured || configure
    use_toolkit
    NINJA_STATUS='[%f/%t] ' cmake --build "$CUDALAB_BUILD_DIR" --target cudalab cudalab_simulator </dev/null 2>&1 9>&- |
      tee "$log" | show_progress || die_with_log "Building" "$log"
  } 9>"$CUDALAB_BUILD_DIR/.lock"
}
