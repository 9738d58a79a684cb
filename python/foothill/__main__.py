import sys

from foothill.command import main

sys.exit(main())
