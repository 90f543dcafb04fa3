"""Compile the pith program into the wheel, for the platform that GOOS and GOARCH name, or else for this one."""

import shutil
import subprocess
import tempfile
from collections.abc import MutableMapping
from os import environ
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The program is static, so it runs with either C library. Go 1.26 needs macOS 12.
PLATFORM_TAGS = {
    ("linux", "amd64"): "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    ("linux", "arm64"): "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    ("darwin", "amd64"): "macosx_12_0_x86_64",
    ("darwin", "arm64"): "macosx_12_0_arm64",
    ("windows", "amd64"): "win_amd64",
}


class ProgramHook(BuildHookInterface):  # type: ignore[type-arg]  # Its type parameters differ between versions.
    def initialize(self, version: str, build_data: MutableMapping[str, object]) -> None:
        go = shutil.which("go")
        if go is None:
            raise RuntimeError("building pith needs Go 1.26; a wheel from `make dist` needs nothing")
        system, processor = subprocess.check_output([go, "env", "GOOS", "GOARCH"], text=True).split()
        if (system, processor) not in PLATFORM_TAGS:
            raise RuntimeError(f"pith has no wheel for {system}/{processor}")
        self.folder = tempfile.TemporaryDirectory()
        program = Path(self.folder.name, "pith.exe" if system == "windows" else "pith")
        subprocess.run(
            [go, "build", "-trimpath", "-ldflags=-s -w", "-o", program, "./cmd/pith"],
            cwd=Path(self.root).parent.parent,
            env=environ | {"CGO_ENABLED": "0"},
            check=True,
        )
        build_data["force_include"] = {str(program): f"pith/bin/{program.name}"}
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{PLATFORM_TAGS[system, processor]}"
