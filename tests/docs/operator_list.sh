#!/bin/bash
# Usage: operator_list.sh SOURCE_DIR LIBRARY_DIR NM
# Holds the lists of docs/operators.md to what each operator library exports and each header declares.
set -euo pipefail
export LC_ALL=C
source_dir=$1 library_dir=$2 nm=$3

# "header function" for both phases of each operator in the tables under the heading that names library $1.
documented() {
  awk -F'|' -v library="$1" '
    /^#/ { inside = index($0, "### " library) == 1 }
    inside && $2 ~ /aclnn_.*\.h/ {
      gsub(/[` ]/, "")
      count = split($3, names, ",")
      for (i = 1; i <= count; i++) print $2, names[i] "\n" $2, names[i] "GetWorkspaceSize"
    }' "$source_dir/docs/operators.md" | sort
}

exported() {
  "$nm" -D --defined-only "$library_dir/$1.so" | awk '$2 == "T" { print $3 }' | sort
}

declared() {
  (cd "$source_dir/include/aclnnop" && grep -o '^ACLNN_API aclnnStatus [[:alnum:]]*' -- *.h) |
    sed 's/:.* / /' | sort
}

for library in libopapi_math libopapi_nn libopapi; do
  echo "Documented (<) against exported by $library.so (>)"
  diff <(documented "$library" | cut -d' ' -f2 | sort) <(exported "$library")
done
echo "Documented (<) against declared (>)"
diff <(documented libopapi) <(declared)
