import re

# How the wheel says, once for each operator and process, that it computes on the host.
FALLBACK = re.compile(r"fall ?back to run on the CPU")
