"""The machines that dtplan is packaged for, and what each kind of package calls them."""

from dataclasses import dataclass

# The oldest systems that the binaries run on. environment.yml and scripts/environment.sh build for them.
GLIBC = (2, 28)
MACOS = (14, 0)


@dataclass(frozen=True)
class Platform:
    system: str
    machine: str
    debian: str = ""  # empty where there is no .deb

    @property
    def name(self) -> str:
        return f"{self.system}-{self.machine}"

    @property
    def wheel(self) -> str:
        family, (major, minor) = ("macosx", MACOS) if self.system == "macos" else ("manylinux", GLIBC)
        return f"{family}_{major}_{minor}_{self.machine}"


# By what `uname -sm` prints.
PLATFORMS = {
    ("Linux", "x86_64"): Platform("linux", "x86_64", debian="amd64"),
    ("Linux", "aarch64"): Platform("linux", "aarch64", debian="arm64"),
    ("Darwin", "arm64"): Platform("macos", "arm64"),
}
