"""The real `trackside` command, as a subprocess."""

import os
import signal
import subprocess
import sys
from itertools import count

from db.cluster import Cluster
from tests.support.helpers import wait_until

COMMAND = (sys.executable, "-m", "trackside")


class Process(subprocess.Popen):
    """A command in the background. `log` is all that it has written so far."""

    def __init__(self, command, log_file, **options):
        self._log_file = log_file
        with log_file.open("wb") as output:
            super().__init__(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options
            )

    @property
    def log(self):
        return self._log_file.read_text()

    def wait_for(self, text, seconds=60):
        try:
            wait_until(lambda: self.poll() is not None or text in self.log, seconds)
        finally:
            assert text in self.log, f"{text!r} is not in the log:\n{self.log}"

    def stop(self, seconds=15):
        """Send SIGTERM, and return the exit status."""
        self.send_signal(signal.SIGTERM)
        return self.wait(seconds)


class Trackside:
    """Runs commands in a scratch folder. A keyword `x_url=...` sets TRACKSIDE_X_URL.

    `settings` holds those that every command gets; None unsets one.
    """

    def __init__(self, folder, **settings):
        self.folder = folder
        self.home = folder / "home"
        self.settings = {"home": self.home, **settings}
        self._processes = []
        self._numbers = count()

    def __enter__(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        return self

    def __exit__(self, *_):
        for process in self._processes:
            process.kill()
            process.wait()
        if (self.home / "postgres").exists():
            Cluster(self.home).stop()

    def use_broker(self, broker):
        self.settings |= {
            "kafka": broker.servers,
            "kafka_topic": broker.topic,
            "kafka_group": broker.group,
            "kafka_partitions": broker.partitions,
        }

    def run(self, *arguments, check=True, input="", timeout=120, **settings):
        """Run to the end. With `check`, it must succeed."""
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)],
            input=input,
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
            **self._options(settings),
        )
        assert not (check and done.returncode), done.stderr
        return done

    def fails(self, *arguments, **settings):
        """Run a command that must end with one clear line, and return that line."""
        done = self.run(*arguments, check=False, **settings)
        assert done.returncode != 0
        assert "Traceback" not in done.stderr, done.stderr
        line = done.stderr.splitlines()[-1]
        assert line.startswith("error: "), done.stderr
        return line

    def spawn(self, *arguments, command=COMMAND, **settings):
        log_file = self.folder / f"{arguments[0]}-{next(self._numbers)}.log"
        process = Process([*command, *map(str, arguments)], log_file, **self._options(settings))
        self._processes.append(process)
        return process

    def _options(self, settings):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("TRACKSIDE_")}
        ours = {
            f"TRACKSIDE_{name.upper()}": str(value)
            for name, value in (self.settings | settings).items()
            if value is not None
        }
        return {"cwd": self.folder, "env": inherited | ours}
