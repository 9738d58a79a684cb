#!/usr/bin/env bash
# Usage: test.sh BUILD_FOLDER CASE
#
# Installs the build outside the checkout, moves the install, and uses it as the function case_<CASE> does.
set -euo pipefail
shopt -s inherit_errexit

here=$(dirname "$(realpath "$0")")
checkout=$(realpath "$here/../..")
build=$(realpath "$1")
math_example=$checkout/examples/mul.c
nn_example=$checkout/examples/scatter.cpp

scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset LD_LIBRARY_PATH PYTHONPATH "${!ASCEND_@}" "${!FOOTHILL_@}" "${!HCCL_@}"

toolkit="$scratch/moved toolkit"
lib=$toolkit/lib64
cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv first "$toolkit"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect WHAT ACTUAL EXPECTED
expect() {
  [[ $2 == "$3" ]] || fail "$1: got '$2', expected '$3'"
}

use_toolkit() {
  # shellcheck source=/dev/null
  source "$toolkit/set_env.sh"
}

# dynamic_entries TAG FILE
dynamic_entries() {
  readelf --dynamic "$2" | sed -n "s/.*($1).*\[\(.*\)\]/\1/p"
}

exports() {
  nm --dynamic --defined-only --just-symbols "$@" | sort
}

stand_ins_of() {
  sed -n 's/.*__asm__("\(.*\)").*/\1/p' "$build/forwarders/stand_ins/$1.c"
}

case_exports() {
  local name
  for name in foothill ascendcl acl_rt acl_op_compiler nnopbase opapi opapi_{math,nn,transformer,cv} hccl; do
    local file=$lib/lib$name.so
    [[ -f $file && ! -L $file ]] || fail "lib$name.so is not a real file"
    expect "SONAME" "$(dynamic_entries SONAME "$file")" "lib$name.so"
    expect "start of RUNPATH of lib$name.so" "$(dynamic_entries RUNPATH "$file" | cut -d: -f1)" "\$ORIGIN"
    if { nm --dynamic --demangle "$file" && dynamic_entries NEEDED "$file"; } | grep -E 'fmt::|libfmt|spdlog'; then
      fail "lib$name.so imports or exports fmt or spdlog"
    fi
    if ldd "$file" | grep gloo; then fail "lib$name.so cannot be loaded without Gloo"; fi
  done
  expect "exports of libfoothill.so" "$(exports "$lib/libfoothill.so" | xargs)" "foothillAtbEntryPoints foothillEntryPoints"
  diff <(exports "$lib/libascendcl.so") <(exports "$lib/libacl_rt.so")
  diff <(exports "$lib/libopapi.so") <(exports "$lib"/libopapi_*.so)

  # The compiler says what the headers declare, so a prototype that the forwarder generator missed shows here.
  (cd "$toolkit/include" && printf '#include <%s>\n' acl*/*.h hccl/*.h) >all.c
  "$CC" -E -P -I"$toolkit/include" all.c | grep -oE '\b([aA]cl|Hccl|Msprof|mspti|hal[A-Z]|rt[A-Z]|foothill)\w+\(' | tr -d '(' |
    grep -vx HcclCommConfigInit | sort -u - <(stand_ins_of ascendcl) >declared
  diff declared <(exports "$lib"/lib{ascendcl,acl_op_compiler,nnopbase,opapi,hccl,mspti,ascend_hal}.so) ||
    fail "declared (<) and exported (>) differ"
}

case_environment() {
  local script
  ln -s "$toolkit" latest
  for script in "$toolkit/set_env.sh" "moved toolkit/bin/setenv.bash" latest/set_env.sh; do
    # shellcheck disable=SC2016
    diff <(env -i PATH=/usr/bin:/bin bash -euc 'source "$0"; env -u _ -u PWD -u SHLVL' "$script" | LC_ALL=C sort) - <<EOF
ASCEND_AICPU_PATH=$toolkit
ASCEND_HOME_PATH=$toolkit
ASCEND_OPP_PATH=$toolkit/opp
ASCEND_TOOLKIT_HOME=$toolkit
BISHENG_INSTALL_PATH=$toolkit/compiler/bin
CMAKE_PREFIX_PATH=$lib/cmake
LD_LIBRARY_PATH=$lib
PATH=$toolkit/bin:/usr/bin:/bin
PKG_CONFIG_PATH=$lib/pkgconfig
PYTHONPATH=$toolkit/python/site-packages
TOOLCHAIN_HOME=$toolkit/toolkit
EOF
  done
  export LD_LIBRARY_PATH=/earlier
  use_toolkit
  expect "LD_LIBRARY_PATH" "$LD_LIBRARY_PATH" "$lib:/earlier"
}

case_torch_npu_layout() {
  local name
  for name in opp runtime compiler; do [[ -d $toolkit/$name ]] || fail "there is no folder $name"; done
  for name in hccl hcomm ge_runner graph acl_tdt_channel mspti msprofiler ascend_hal; do
    expect "SONAME" "$(dynamic_entries SONAME "$lib/lib$name.so")" "lib$name.so"
  done
  dynamic_entries NEEDED "$lib/libacl_op_compiler.so" | grep -x libascendcl.so
}

case_stand_ins() {
  local name symbol said
  use_toolkit
  for name in runtime register platform ascendalog error_manager profapi ge_common_base unified_dlog mmpa ascend_dump \
    c_sec ascendcl; do
    expect "SONAME" "$(dynamic_entries SONAME "$lib/lib$name.so")" "lib$name.so"
    for symbol in $(stand_ins_of "$name"); do
      said=$(python3 -c "import ctypes; print('gave', ctypes.CDLL('lib$name.so').$symbol())" 2>&1) || said+=" threw"
      [[ $said == *"$symbol: Foothill does not support"* ]] || fail "$symbol said: $said"
      echo "$symbol ${said##* }"
    done
  done >outcomes
  expect "outcomes" "$(grep -cxE 'rtKernelLaunch 207000|MsprofStr2Id 0|_ZN2fe19PlatformInfoManager8InstanceEv threw' outcomes)" 3
}

case_acl_module() {
  use_toolkit
  FOOTHILL_SOC=ascend910b2 python3 - <<'EOF'
import ctypes
import acl
from acl.rt import memcpy

assert acl.get_soc_name() == "Ascend910B2"
assert ctypes.CDLL("libascendcl.so").aclrtSetDevice(0) == 0
source, target = ctypes.create_string_buffer(b"abcd"), ctypes.create_string_buffer(5)
assert memcpy(ctypes.addressof(target), 1 << 40, ctypes.addressof(source), 3, 0) == 0 and target.value == b"abc"
assert memcpy(ctypes.addressof(target), 2, ctypes.addressof(source), 3, 0) != 0
EOF
  expect "another name" "$(python3 -c 'import acl; acl.rt.malloc' 2>&1 | grep -c 'not support acl.rt.malloc')" 1
}

# Build scripts take the chip's name from the third field of line 7.
case_npu_smi() {
  chip() { "$toolkit/bin/npu-smi" info | awk 'NR == 7 { print $3 }'; }
  expect "the default chip" "$(chip)" 950PR_9599
  expect "a chosen chip" "$(FOOTHILL_SOC=ascend910b3 ASCEND_GLOBAL_LOG_LEVEL=0 ASCEND_LOG_PRINT_TO_STDOUT=1 chip)" 910B3
  use_toolkit
  echo "a program's trace" >trace
  export FOOTHILL_DEVICE_COUNT=3 ASCEND_RT_VISIBLE_DEVICES=1 FOOTHILL_TRACE=trace
  expect "the devices" "$(npu-smi info | awk '$5 == "OK" { printf $2 }')" 012
  expect "the count" "$(npu-smi info -l | awk '/Total Count/ { print $NF }')" 3
  expect "the mapping" "$(npu-smi info -m | grep -c 'Ascend 950PR_9599')" 3
  expect "the trace" "$(<trace)" "a program's trace"
  if FOOTHILL_SOC=none npu-smi info 2>errors; then fail "a bad setting was accepted"; fi
  grep FOOTHILL_SOC errors
  if npu-smi reset; then fail "an unknown command was accepted"; fi
}

case_hccl() {
  "$CC" "$toolkit/share/doc/foothill/examples/all_reduce.c" -I"$toolkit/include" -L"$lib" -lhccl -lascendcl -o program
  use_toolkit
  if [[ -e $lib/libfoothill_gloo.so ]]; then
    ./program
    rm "$lib/libfoothill_gloo.so"
  fi
  if ./program 2>errors; then fail "a communicator was made without the engine"; fi
  grep libgloo-dev errors
}

# link_and_run OBJECT LINKER_ARGUMENT...: the program records only the vendor's names, and runs by LD_LIBRARY_PATH.
link_and_run() {
  "$CXX" -o program "$@"
  if dynamic_entries NEEDED program | grep foothill; then fail "the program records a library that the vendor lacks"; fi
  LD_LIBRARY_PATH=$lib ./program
}

case_vendor_link_lines() {
  "$CC" -c -I"$toolkit/include" "$math_example" -o math.o
  "$CXX" -c -I"$toolkit/include" "$nn_example" -o nn.o
  "$CXX" -fsyntax-only -I"$toolkit/include" -x c++ - <<<'#include "aclnnop/level2/aclnn_mul.h"'
  link_and_run math.o "$lib"/lib{ascendcl,nnopbase,opapi_math}.so
  local object
  for object in math.o nn.o; do
    link_and_run $object -L"$lib" -lopapi_nn -lopapi_math -lascendcl -lnnopbase
    link_and_run $object -L"$lib" -lopapi_nn -lopapi_math -lacl_rt -lnnopbase
    link_and_run $object "$lib"/lib{acl_rt,nnopbase,opapi}.so
    link_and_run $object -L"$lib" -Wl,--no-as-needed -lascendcl -lnnopbase -lopapi -lacl_op_compiler
  done
}

case_dlopen() {
  "$CC" "$here/dlopen_client.c" -o client -ldl
  use_toolkit
  ./client libopapi.so
  ./client libopapi_math.so libopapi_nn.so libopapi.so libascendcl.so
  ./client libopapi_nn.so libopapi_math.so
  ./client libascendcl.so libopapi.so
  ./client libacl_rt.so libacl_op_compiler.so libnnopbase.so libopapi_math.so
}

# configure_consumer FOLDER [CMAKE OPTION...]
configure_consumer() {
  cmake -S "$here/consumer" -B "$1" -DEXAMPLE="$math_example" "${@:2}"
}

run_consumer() {
  cmake --build "$1"
  "$1/program"
}

case_find_package() {
  configure_consumer by-prefix -DCMAKE_PREFIX_PATH="$toolkit"
  run_consumer by-prefix
  use_toolkit
  configure_consumer by-environment
  run_consumer by-environment
}

case_pkg_config() {
  use_toolkit
  pkg-config --cflags --libs foothill | xargs "$CC" "$math_example" -o program
  ./program
}

case_git_url() {
  git init --quiet --initial-branch=main origin
  cp -r "$checkout"/{CMakeLists.txt,cmake,examples,include,kernels,src,tests} origin
  git -C origin add .
  git -C origin -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit --quiet -m Foothill

  configure_consumer consumer -DFOOTHILL_URL="file://$scratch/origin" -DFOOTHILL_ISAS= \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON
  expect "the consumer's build type" "$(grep ^CMAKE_BUILD_TYPE: consumer/CMakeCache.txt)" CMAKE_BUILD_TYPE:STRING=
  expect "the consumer's tests" "$(ctest --test-dir consumer --show-only | tail -1)" "Total Tests: 1"
  expect "the consumer's flags" \
    "$(grep -F -- "-c $math_example" consumer/compile_commands.json | grep -oE ' -[^I]\S*' | tr -d '\n')" " -o -c"

  configure_consumer consumer -DCMAKE_BUILD_TYPE=Unoptimised
  run_consumer consumer
  cmake --install consumer --prefix installed
  expect "the consumer's install" "$(find installed -type f)" installed/bin/program
}

case_archives() {
  command -v dpkg-shlibdeps >/dev/null || exit 77
  cpack --config "$build/CPackConfig.cmake" -B "$scratch"
  local needed depends
  depends=$(dpkg-deb --field foothill_*.deb Depends)
  for needed in libc6 libstdc++6 libhwy1; do
    [[ $depends == *"$needed "* ]] || fail "$needed is not among the package's dependencies: $depends"
  done
  dpkg-deb --extract foothill_*.deb deb
  expect "the package's place" "$(echo deb/*/*)" deb/opt/foothill
  mkdir tar
  tar -xf foothill-*.tar.gz -C tar

  local root
  for root in deb/opt/foothill tar/foothill-*; do
    diff <(cd "$toolkit" && find . | sort) <(cd "$root" && find . | sort)
    lib=$scratch/$root/lib64
    "$CC" -c -I"$root/include" "$math_example" -o math.o
    link_and_run math.o -L"$lib" -lascendcl -lnnopbase -lopapi
  done
}

case_backend() {
  mkdir only
  cp -r "$toolkit/include/foothill" only
  "$CC" -shared -fPIC -Ionly "$toolkit/share/doc/foothill/examples/backend/toy_backend.c" -o libtoy.so -lm
  FOOTHILL_BACKEND=./libtoy.so CONFORMANCE_CLAIMS=Mul:FLOAT \
    "$toolkit/bin/foothill-conformance" --gtest_filter='Mul*' --gtest_brief=1 | tee log | tail -3
  grep -qE '^\[  PASSED  \] [1-9]' log || fail "no test passed on the toy backend"
  grep -qE '^\[  SKIPPED \] [1-9]' log || fail "no declined graph was counted as skipped"
}

"case_$2"
