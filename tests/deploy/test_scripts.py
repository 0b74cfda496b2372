"""Set-up, with a PATH of our own making so that nothing is really installed."""

import re
import shutil
import stat
import subprocess
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]


@pytest.fixture
def machine(tmp_path, checkout):
    """Runs a script where only the given programs exist, each a line of shell."""
    programs = tmp_path / "bin"
    programs.mkdir()
    for name in ("sh", "env", "grep", "ln"):
        (programs / name).symlink_to(shutil.which(name))

    def run(*command, **fakes):
        for name, line in fakes.items():
            fake = programs / name.replace("_", "-")
            fake.write_text(f"#!/bin/sh\n{line}\n")
            fake.chmod(0o755)
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
        return subprocess.run(command, cwd=checkout, env={"PATH": programs}, **options)

    return run


APT = 'echo "apt-get $*"; [ "$1" = update ] || ln -s sh "$PATH/mvn"'


def test_a_tool_that_is_present_is_left_alone(machine):
    done = machine("scripts/install.sh", "maven", mvn=":", apt_get=APT)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(("user", "uses_sudo"), [(0, False), (1000, True)])
def test_a_missing_tool_is_announced_and_then_installed(machine, user, uses_sudo):
    sudo = '[ "$1" = -n ] || exec "$@"'
    done = machine("scripts/install.sh", "maven", id=f"echo {user}", apt_get=APT, sudo=sudo)
    announced, _, installed = done.stderr.splitlines()
    assert done.returncode == 0
    assert announced.startswith("maven is missing. Installing")
    assert ("sudo" in announced) == uses_sudo
    assert re.fullmatch(r"apt-get install .* maven", installed)


def test_a_user_who_cannot_install_is_given_the_command(machine):
    done = machine("scripts/install.sh", "maven", id="echo 1000", apt_get=APT, sudo="exit 1")
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert "needs root. Run: sudo apt-get" in line


def test_a_java_too_old_for_kafka_does_not_count(machine):
    old = "echo 'openjdk version \"11.0.2\"' >&2"
    done = machine("scripts/install.sh", "java", id="echo 0", apt_get=":", java=old)
    assert done.returncode == 1
    assert "too old" in done.stderr


def test_an_old_python_is_named(machine):
    done = machine("scripts/new-venv.sh", python3="exit 1")
    assert done.returncode == 1
    assert "Python 3.11 or later" in done.stderr


def test_passwords_are_random_private_and_made_once(checkout):
    def made():
        subprocess.run(["make", ".env"], cwd=checkout, check=True, capture_output=True)
        return (checkout / ".env").read_text()

    first = made()
    assert len(set(re.findall(r"=([0-9a-f]{48})$", first, re.MULTILINE))) == 3
    assert stat.S_IMODE((checkout / ".env").stat().st_mode) == 0o600
    assert made() == first


def test_every_dependency_is_pinned_to_a_version_that_it_allows():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    for wanted in map(
        Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]
    ):
        assert pins[canonicalize_name(wanted.name)] in wanted.specifier


def test_the_image_is_given_every_package():
    build = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    let_in = set((ROOT / ".dockerignore").read_text().splitlines())
    assert {f"!{package}" for package in build["targets"]["wheel"]["packages"]} <= let_in
