# The Python that comes with macOS is 3.9, so the tests of `pip install` use that version.
name: dtplan-oldest-python
channels:
  - conda-forge
dependencies:
  - python=3.9
