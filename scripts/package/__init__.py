"""Makes the packages from a finished build. `./dev package` runs it, and pip runs its `backend`."""

import sys

if sys.version_info < (3, 9):  # noqa: UP036 (pip imports this with whatever Python the user has)
    sys.exit("dtplan: building with pip needs Python 3.9 or newer. `./dev install PREFIX` needs no Python.")
