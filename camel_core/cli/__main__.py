import sys

from camel_core.cli import main

sys.exit(main())
