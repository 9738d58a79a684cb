#!/usr/bin/env bash
# Usage: declining.sh PROBE_BACKEND CONFORMANCE_COMMAND...
# A backend that declines every graph fails conformance, unless it has claimed none of the calls.
set -euo pipefail
export FOOTHILL_BACKEND=$1 PROBE=declining ASCEND_GLOBAL_LOG_LEVEL=4
conformance=("${@:2}" --gtest_filter=Neg.Values)

# expect CLAIMS STATUS TEXT
expect() {
  local output status=0
  output=$(CONFORMANCE_CLAIMS=$1 "${conformance[@]}" 2>&1) || status=$?
  [[ $status == "$2" && $output == *"$3"* ]] && return
  printf '%s\nWith claims "%s": status %s, but wanted %s and "%s"\n' "$output" "$1" "$status" "$2" "$3"
  exit 1
}

expect '' 1 'name them in CONFORMANCE_CLAIMS'
expect Neg 1 'claims aclnnNeg('
expect InplaceNeg:FLOAT 1 'claims aclnnInplaceNeg(F32'
expect Mul 0 'declined calls of 2 of'
