"""The steps of docs/operations.md, from one private cluster into another."""

import os
import re
import subprocess
import sys
from pathlib import Path

from db.cluster.binaries import find_binaries
from tests.support.command import Trackside
from tests.support.helpers import query
from tests.support.recount import recount, rollups

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "trackside" / "sample" / "railway.jsonl"
MASKED = "SELECT post_id, author, text FROM posts ORDER BY 1"


def follow(heading, command, folder):
    page = (ROOT / "docs" / "operations.md").read_text()
    [script] = re.findall(rf"^### {heading}\n.*?```sh\n(.*?)```", page, re.MULTILINE | re.DOTALL)
    path = f"{Path(sys.executable).parent}:{find_binaries()}:{os.environ['PATH']}"
    settings = {"PATH": path, "TRACKSIDE_HOME": str(command.home), "TRACKSIDE_DATABASE_PORT": "0"}
    subprocess.run(["sh", "-ec", script], check=True, cwd=folder, env=os.environ | settings)
    return command.run("db", "url").stdout.strip()


def test_a_restored_backup_is_the_same_and_goes_on_working(trackside, tmp_path):
    trackside.run("replay", SAMPLE, "--model", "fast")
    trackside.run("monitor", "--once")
    trackside.run("purge", "--id", "r0001")
    old = follow("Back up", trackside, tmp_path)

    with Trackside(tmp_path / "elsewhere", database_port=0) as elsewhere:
        new = follow("Restore", elsewhere, tmp_path)
        for view in ("posts", "alerts"):
            everything = f"SELECT * FROM {view} ORDER BY 1, 2, 3, 4"
            assert query(new, everything) == query(old, everything) != []
        masked = [
            query(each.run("db", "url", "--analyst").stdout.strip(), MASKED)
            for each in (trackside, elsewhere)
        ]
        assert masked[0] == masked[1]

        elsewhere.run("replay", SAMPLE, "--model", "fast")
        elsewhere.run("purge", "--id", "r0004")
        assert query(new, "SELECT FROM posts WHERE post_id IN ('r0001', 'r0004')") == []
        assert rollups(new) == recount(new)
