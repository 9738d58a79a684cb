# shellcheck shell=bash source-path=SCRIPTDIR
# The toolkit's other name for set_env.sh.
# shellcheck source=set_env.sh
. "$(dirname -- "$(realpath -- "${BASH_SOURCE:-$0}")")/../set_env.sh"
