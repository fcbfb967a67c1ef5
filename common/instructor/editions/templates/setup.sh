#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image. Whatever takes time or needs the network happens here.
set -euo pipefail

course=/opt/cudalab
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-2}

# Students' programs run as another user, who must reach the toolkit and the simulator. So they go outside /autograder.
umask 022
mkdir -p "$course"
cp -R /autograder/source/course/. "$course"
cd "$course"
chmod +x cudalab scripts/install-optional scripts/launcher/find-nvcc

# Installs the libraries and the pinned CMake and CUDA Toolkit, and builds the tool, the simulator and the autograder.
# The starters score nothing, which gives status 1.
./cudalab --yes check all --device sim || (($? == 1))

# close_all_but FOLDER NAME... shuts other users out of everything else in the folder.
close_all_but() {
  local entry
  for entry in "$1"/* "$1"/.[!.]*; do
    [[ ! -e $entry || " ${*:2} " == *" ${entry##*/} "* ]] || chmod go= "$entry"
  done
}
close_all_but "$course" .cudalab build
close_all_but "$course/.cudalab" cuda oclgrind
close_all_but "$course/build/release" lib
mkdir -p /autograder/{results,submission}
chmod go= /autograder /autograder/{results,source,submission}

# This builds the last tool, and tries it on the starters. A fault should stop this build, and not surprise the first student.
trial=$(mktemp -d)
cp -R labs "$trial/submission"
./cudalab gradescope "$trial/submission" "$trial/results.json"
rm -r "$trial"
