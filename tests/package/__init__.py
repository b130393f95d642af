# A package, so that conftest.py here does not take the place of the one in tests/cli.
