# Cross-compiles for 64-bit Arm with Debian's g++-aarch64-linux-gnu, and runs the tests under qemu-user.
#
# The libraries come from Debian's arm64 packages: either installed on this machine, or unpacked into the folder that
# the environment variable FOOTHILL_AARCH64_ROOT names, as cmake/fetch-aarch64-root does.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu neoverse-n1)

if(DEFINED ENV{FOOTHILL_AARCH64_ROOT})
  set(FOOTHILL_AARCH64_ROOT $ENV{FOOTHILL_AARCH64_ROOT} CACHE PATH "Where Debian's arm64 packages are unpacked")
endif()
if(FOOTHILL_AARCH64_ROOT)
  set(CMAKE_FIND_ROOT_PATH ${FOOTHILL_AARCH64_ROOT})
  set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
  set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
  list(APPEND CMAKE_CROSSCOMPILING_EMULATOR -L /usr/aarch64-linux-gnu)
endif()
