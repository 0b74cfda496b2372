import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def checkout(tmp_path):
    """The files that set things up, with nothing made from them yet."""
    folder = tmp_path / "a checkout"
    shutil.copytree(ROOT / "scripts", folder / "scripts")
    for name in ("Makefile", "docker-compose.yml", "Dockerfile", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    return folder
