"""usage: python bundle.py PREFIX ENVIRONMENT   Makes an installation run without its environment.

It copies the libraries that it needs beside its own, with their licences. Each gets a name of its
own, so that a Python process can hold it and the system's libstdc++ or ICU at once.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import icu_data

# The extras bring these, by the patterns of their files in site-packages. libvips as conda-forge
# builds it links GPL libraries, and libtorch is five times the size of all the rest.
EXTRAS = {
    "libwebkind_torch.so": ["torch/lib/libtorch_cpu.so"],
    "libwebkind_vips.so": ["pyvips_binary.libs/libvips-*"],
    "libwebkind_onnx.so": ["onnxruntime/capi/libonnxruntime.so.*"],
    "libwebkind_parquet.so": ["pyarrow/libarrow.so.*", "pyarrow/libparquet.so.*"],
}
# webkind loads these from the extras before their module, which therefore need not name them.
FROM_EXTRAS = re.compile(r"lib(torch|c10|arrow|parquet|vips|gio|gobject|glib)")
# Code of these packages is compiled in from their headers, so their licences ship too.
FROM_HEADERS = {
    "cli11",
    "cpp-httplib",
    "libarrow",
    "libtorch",
    "nanobind",
    "onnxruntime-cpp",
    "tomlplusplus",
}
# Exceptions cross libraries only if all share one unwinder, so that is the system's. A copy is
# bundled only for a library that needs one of its newer arithmetic functions.
UNWINDER = "libgcc_s.so.1"
NEWER_GCC = re.compile(rb"\0GCC_1\d\.\d+\.\d+\0")
# These symbol versions are newer than manylinux_2_28 lets a wheel ask of the system.
NEWER_VERSION = re.compile(
    rb"(?<=\0)(GLIBCXX_3\.4\.(2[5-9]|[3-9]\d)|CXXABI_1\.3\.(1[2-9]|[2-9]\d)"
    rb"|GCC_1\d\.\d+\.\d+|ZLIB_NG_[.\d]+)(?=\0)"
)


def patchelf(*words: str | Path) -> str:
    return subprocess.run(
        ["patchelf", *words], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def copy_library(source: Path, copy: Path) -> None:
    if source.name.startswith("libicudata."):
        icu_data.write_trimmed(source, copy)
    else:
        subprocess.run(["strip", "--strip-unneeded", "-o", copy, source], check=True)


def bundle_needs(binary: Path, environment: Path, lib: Path, bundled: set[str]) -> None:
    for name in patchelf("--print-needed", binary).split():
        source = environment / "lib" / name
        if FROM_EXTRAS.match(name):
            patchelf("--remove-needed", name, binary)
        elif source.exists() and (name != UNWINDER or NEWER_GCC.search(binary.read_bytes())):
            copy = lib / name.replace(".so", "-webkind.so")
            patchelf("--replace-needed", name, copy.name, binary)
            if name not in bundled:
                bundled.add(name)
                copy_library(source, copy)
                patchelf("--set-soname", copy.name, copy)
                bundle_needs(copy, environment, lib, bundled)
    patchelf("--force-rpath", "--set-rpath", "$ORIGIN/../lib", binary)


def make_versions_private(binary: Path) -> None:
    """Only the bundled libraries provide the newer versions, but auditwheel goes by a version's
    name and not by its library. So each gets a private name, in lower case, where it is defined and
    where it is needed. Its stored hash stays the same in both places, so the two still match."""
    binary.write_bytes(NEWER_VERSION.sub(lambda found: found[0].lower(), binary.read_bytes()))


def is_under_gpl(licence: str) -> bool:
    """The LGPL is not, for a library that can be replaced, nor GCC's runtime with its exception."""
    return all(
        re.search(r"\bA?GPL", each) and "exception" not in each for each in licence.split(" OR ")
    )


def ship_licences(bundled: set[str], environment: Path, folder: Path) -> None:
    files = {f"lib/{name}" for name in bundled}
    lines = []
    for path in sorted((environment / "conda-meta").glob("*.json")):
        package: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
        if files.isdisjoint(package["files"]) and package["name"] not in FROM_HEADERS:
            continue
        if is_under_gpl(package["license"]):
            sys.exit(f"{package['name']} is under {package['license']}, and must not be bundled")
        lines.append(f"{package['name']} {package['version']}: {package['license']}\n")
        unpacked = Path(package["extracted_package_dir"])
        if not unpacked.exists():
            sys.exit(f"{unpacked} is gone, with its licence. Delete {environment} and try again.")
        texts = unpacked / "info/licenses"
        if texts.exists():
            shutil.copytree(texts, folder / package["name"])
    shutil.copytree(
        environment / "share/licenses/libstdc++", folder / "libstdcxx", dirs_exist_ok=True
    )
    (folder / "README").write_text(
        "As built by conda-forge:\n\n" + "".join(lines), encoding="utf-8"
    )


def bundle(prefix: Path, environment: Path) -> None:
    lib = prefix / "lib"
    bundled: set[str] = set()
    for binary in [prefix / "bin/webkind", *lib.glob("*.so")]:
        bundle_needs(binary, environment, lib, bundled)
    for binary in [prefix / "bin/webkind", *lib.glob("*.so"), *lib.glob("*-webkind.so.*")]:
        make_versions_private(binary)
    for module, patterns in EXTRAS.items():
        # In a wheel, site-packages holds the prefix. In the archive, the user fills a folder.
        places = [
            f"{folder}/{pattern}\n" for folder in ("../..", "../extras") for pattern in patterns
        ]
        (lib / f"{module}.needs").write_text("".join(places), encoding="utf-8")
    ship_licences(bundled, environment, prefix / "share/webkind/licences")


if __name__ == "__main__":
    bundle(*map(Path, sys.argv[1:]))
