#!/usr/bin/env bash
# Gradescope runs this for each submission. From its first lines on, results.json is whole and says what has been done.
set -euo pipefail

# Stop before Gradescope's own limit of 10 minutes, so that the finished tasks are reported. Raise both together.
seconds=560
results=/autograder/results/results.json

mkdir -p /autograder/{results,submission}
chmod go= /autograder /autograder/{results,submission}
cp /autograder/source/not-graded.json "$results.first"
mv "$results.first" "$results"

CUDALAB_NO_BUILD=1 timeout --kill-after=10 "$seconds" \
  /opt/cudalab/cudalab gradescope /autograder/submission "$results" --visibility @VISIBILITY@ ||
  echo "NOT MARKED in full: the grader ended with status $?, where 124 means that the time ran out."
