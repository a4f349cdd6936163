"""Build the Cython kernels. Everything else is declared in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# A fused multiply-add rounds once where NumPy rounds twice, and IoU must equal NumPy's to the bit.
FLAGS = ["/fp:strict"] if sys.platform == "win32" else ["-O3", "-g0", "-ffp-contract=off"]

# For `make sanitize`: every index is checked, and so is every access through a pointer.
SANITIZE = os.environ.get("TRACKSCORE_SANITIZE") == "1"
CHECKS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-O1", "-g1"] if SANITIZE else []

kernels = [
    Extension(
        ".".join(path.with_suffix("").parts[1:]),
        [path.as_posix()],
        extra_compile_args=FLAGS + CHECKS,
        extra_link_args=CHECKS,
    )
    for path in sorted(Path("src").rglob("*.pyx"))
]

setup(
    ext_modules=cythonize(
        kernels,
        build_dir="build/cython",
        include_path=["src"],
        compiler_directives={
            "language_level": 3,
            "boundscheck": SANITIZE,
            "wraparound": False,
            "initializedcheck": SANITIZE,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
    options={"build_ext": {"parallel": 4}},
)
