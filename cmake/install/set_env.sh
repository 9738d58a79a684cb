# shellcheck shell=bash
# Source this from bash or zsh to make the tree that holds it the CANN toolkit of the current shell.

foothill_root=$(dirname -- "$(realpath -- "${BASH_SOURCE:-$0}")")
if [ ! -e "$foothill_root/lib64/libfoothill.so" ]; then
  echo "set_env.sh: there is no Foothill in $foothill_root; source the installed file, from bash or zsh" >&2
  unset foothill_root
  return 1
fi

export ASCEND_HOME_PATH="$foothill_root"
export ASCEND_TOOLKIT_HOME="$foothill_root"
export ASCEND_AICPU_PATH="$foothill_root"
export ASCEND_OPP_PATH="$foothill_root/opp"
export BISHENG_INSTALL_PATH="$foothill_root/compiler/bin"
export TOOLCHAIN_HOME="$foothill_root/toolkit"

# An empty entry in a search path would mean the current directory.
export PATH="$foothill_root/bin${PATH:+:$PATH}"
export LD_LIBRARY_PATH="$foothill_root/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export PYTHONPATH="$foothill_root/python/site-packages${PYTHONPATH:+:$PYTHONPATH}"
export CMAKE_PREFIX_PATH="$foothill_root/lib64/cmake${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}"
export PKG_CONFIG_PATH="$foothill_root/lib64/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"

unset foothill_root
