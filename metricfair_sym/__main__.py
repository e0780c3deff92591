"""`python -m metricfair_sym` is the `metricfair` command."""

import sys

from .cli import main

sys.exit(main())
