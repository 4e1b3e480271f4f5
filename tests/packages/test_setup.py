"""Sets up a checkout from a channel of small packages, with no conda on PATH."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile

import pytest
from conftest import ROOT

DESCRIPTION = """\
channels:
  - made-up
  - nodefaults
dependencies:
  # A comment
  - compiler=1.0=cpu*
  - ruff
"""


def write_package(folder, name, version):
    record = {"name": name, "version": version, "build": "cpu_0", "build_number": 0}
    record |= {"depends": [], "subdir": "noarch", "timestamp": 1700000000000}
    files = {
        "info/index.json": json.dumps(record),
        "info/files": f"bin/{name}\n",
        f"bin/{name}": f'#!/bin/sh\necho {name} {version} "$@"\n',
    }
    path = folder / f"{name}-{version}-cpu_0.tar.bz2"
    with tarfile.open(path, "w:bz2") as package:
        for file, text in files.items():
            entry = tarfile.TarInfo(file)
            entry.size, entry.mode = len(text), 0o755
            package.addfile(entry, io.BytesIO(text.encode()))
    return path.name, record


@pytest.fixture
def shell(tmp_path):
    """Runs a command after environment.sh, in a checkout that shares this one's py-rattler."""
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (ROOT / ".cache").mkdir(exist_ok=True)
    (tmp_path / ".cache").symlink_to(ROOT / ".cache")
    (tmp_path / "environment.yml").write_text(DESCRIPTION)
    channel = tmp_path / "channels/made-up/noarch"
    channel.mkdir(parents=True)
    names = [
        ("compiler", "1.0"),
        ("compiler", "2.0"),
        ("ruff", "1.0"),
        ("python", "1.0"),
        ("pip", "1.0"),
    ]
    packages = dict(write_package(channel, *name) for name in names)
    (channel / "repodata.json").write_text(json.dumps({"packages": packages}))
    programs = tmp_path / "programs"
    programs.mkdir()
    for name in ["bash", "cmp", "dirname", "grep", "uname"]:
        (programs / name).symlink_to(shutil.which(name))
    (programs / "python3").symlink_to(sys.executable)
    variables = {name: value for name, value in os.environ.items() if "WEBKIND" not in name} | {
        "PATH": str(programs),
        "CONDA_CHANNEL_ALIAS": (tmp_path / "channels").as_uri(),
        "RATTLER_CACHE_DIR": str(tmp_path / "cache"),
    }

    def run(command):
        words = ["bash", "-euc", f"source scripts/environment.sh\n{command}"]
        return subprocess.run(
            words, cwd=tmp_path, env=variables, capture_output=True, text=True, check=False
        )

    return run


def test_the_environment_is_made_once(shell):
    first, second = shell("compiler"), shell("compiler")
    assert first.stdout == second.stdout == "compiler 1.0\n", first.stderr
    assert "Setting up" in first.stderr
    assert second.stderr == ""


def test_the_linters_come_when_asked_for_and_stay(shell):
    assert shell("ruff").returncode == 127
    assert shell("ensure_tools && ruff").stdout == "ruff 1.0\n"
    again = shell("ruff")
    assert (again.stdout, again.stderr) == ("ruff 1.0\n", "")


def test_the_environment_follows_its_file(shell, tmp_path):
    assert shell("true").returncode == 0
    (tmp_path / "environment.yml").write_text(DESCRIPTION.replace("=1.0", "=2.0"))
    assert shell("compiler").stdout == "compiler 2.0\n"


def test_the_pip_part_goes_to_the_environments_python(shell, tmp_path):
    (tmp_path / "environment.yml").write_text(DESCRIPTION + "  - python\n  - pip:\n      - a==1\n")
    said = shell("true").stderr
    assert "python 1.0 -E -m pip install" in said
    assert said.endswith(" a==1\n")


def test_a_failed_set_up_names_the_cause_and_stops(shell, tmp_path):
    (tmp_path / "environment.yml").write_text(DESCRIPTION + "  - absent\n")
    run = shell("echo went on")
    assert (run.returncode, run.stdout) == (1, "")
    assert "absent" in run.stderr
    assert "Traceback" not in run.stderr


def test_a_folder_of_other_files_is_left_alone(shell, tmp_path):
    mine = tmp_path / ".environment/environment.yml"
    mine.parent.mkdir()
    mine.write_text("mine")
    assert "is in the way" in shell("true").stderr
    assert mine.read_text() == "mine"
