"""The build backend that pip calls (PEP 517). scripts/install does the work."""

import base64
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
VERSION = (
    (ROOT / "CMakeLists.txt").read_text(encoding="utf-8").split("webkind VERSION ")[1].split()[0]
)
NAME = f"webkind-{VERSION}"

# The modules are built against these very versions of libtorch, ONNX Runtime and Arrow. Their
# makers publish the first for Python up to 3.13, and the second from 3.11.
FIELDS = f"""\
Metadata-Version: 2.4
Name: webkind
Version: {VERSION}
Summary: Says what kind of thing is on the web, from a URL, a page or a form
License-Expression: MIT AND CC-BY-SA-4.0
Description-Content-Type: text/markdown
Requires-Python: >=3.10
Provides-Extra: train
Requires-Dist: torch==2.8.0; extra == "train" and python_version < "3.14"
Provides-Extra: images
Requires-Dist: pyvips-binary>=8.17; extra == "images"
Requires-Dist: huggingface_hub; extra == "images"
Provides-Extra: yolo
Requires-Dist: onnxruntime==1.24.2; extra == "yolo" and python_version >= "3.11"
Provides-Extra: parquet
Requires-Dist: pyarrow==23.0.0; extra == "parquet"
Provides-Extra: spark
Requires-Dist: pyspark>=3.5; extra == "spark"
Requires-Dist: pandas; extra == "spark"
Requires-Dist: pyarrow>=16; extra == "spark"
"""


def metadata(licences: list[Path]) -> str:
    files = "".join(f"License-File: {file}\n" for file in licences)
    return f"{FIELDS}{files}\n" + (ROOT / "README.md").read_text(encoding="utf-8")


def files_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.is_file())


def lay_out(folder: Path, tag: str) -> None:
    package = folder / "webkind"
    subprocess.run(
        [ROOT / "scripts/install", package, sys.executable],
        env=os.environ | {"WEBKIND_PYTHON": sys.executable},
        check=True,
    )
    for name in ("include", "lib/cmake"):
        shutil.rmtree(package / name)
    shutil.copytree(
        ROOT / "python/webkind",
        package,
        dirs_exist_ok=True,
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    information = folder / f"{NAME}.dist-info"
    licences = information / "licenses"
    shutil.copytree(package / "share/webkind/licences", licences / "bundled")
    shutil.copy(ROOT / "LICENSE", licences)
    for name, text in {
        "METADATA": metadata([file.relative_to(licences) for file in files_in(licences)]),
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: webkind\nRoot-Is-Purelib: false\nTag: {tag}\n",
        "entry_points.txt": "[console_scripts]\nwebkind = webkind.__main__:main\n",
    }.items():
        (information / name).write_text(text, encoding="utf-8")


def record_of(file: Path, folder: Path) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(file.read_bytes()).digest())
    return (
        f"{file.relative_to(folder)},sha256={digest.decode().rstrip('=')},{file.stat().st_size}\n"
    )


def wheel_tag() -> str:
    """The binding keeps to the stable ABI from Python 3.12 on. The C library's version is that of
    the sysroot in environment.yml."""
    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    interface = "cp312-abi3" if sys.version_info >= (3, 12) else f"{python}-{python}"
    return f"{interface}-manylinux_2_28_{platform.machine()}"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    tag = wheel_tag()
    name = f"{NAME}-{tag}.whl"
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        lay_out(folder, tag)
        files = files_in(folder)
        record = f"{NAME}.dist-info/RECORD"
        with zipfile.ZipFile(
            Path(wheel_directory) / name,
            "w",
            zipfile.ZIP_DEFLATED,
            strict_timestamps=False,
        ) as wheel:
            for file in files:
                wheel.write(file, file.relative_to(folder))
            wheel.writestr(
                record, "".join(record_of(file, folder) for file in files) + f"{record},,\n"
            )
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    tracked = subprocess.run(
        ["git", "ls-files"], cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True
    ).stdout
    with (
        TemporaryDirectory() as scratch,
        tarfile.open(Path(sdist_directory) / f"{NAME}.tar.gz", "w:gz") as archive,
    ):
        (Path(scratch) / "PKG-INFO").write_text(metadata([Path("LICENSE")]), encoding="utf-8")
        archive.add(Path(scratch) / "PKG-INFO", f"{NAME}/PKG-INFO")
        for file in tracked.splitlines():
            archive.add(ROOT / file, f"{NAME}/{file}")
    return f"{NAME}.tar.gz"
