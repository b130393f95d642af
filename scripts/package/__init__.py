"""Makes the tarball, the .deb and the wheel from a finished build. `./dev package` runs it."""
