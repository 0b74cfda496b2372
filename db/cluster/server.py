"""The server's process and files. Callers hold the cluster's guard."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

from db.cluster.binaries import find_binaries
from db.cluster.locks import is_held, locked
from stream.errors import TracksideError

OWNER = "trackside"
# It only names the socket's file: the server opens no TCP port.
PORT = 5432
PATIENCE_SECONDS = 120
_SETTINGS = {
    "listen_addresses": "",
    "port": PORT,
    "timezone": "UTC",
    "jit": "off",
    "shared_buffers": "256MB",
    "work_mem": "32MB",
    "temp_buffers": "64MB",
    "maintenance_work_mem": "128MB",
    "random_page_cost": 1.1,
    "wal_level": "minimal",
    "max_wal_senders": 0,
    "max_wal_size": "2GB",
    "checkpoint_timeout": "15min",
    # Errors, their details and their statements all quote rows. "log" ranks above "error".
    "log_min_messages": "log",
    "log_error_verbosity": "terse",
    "log_min_error_statement": "panic",
    "log_checkpoints": "off",
}


class Server:
    def __init__(self, folder: Path) -> None:
        self._files = folder / "server"
        self._data = self._files / "data"
        self._log = folder / "server.log"
        self._socket_link = folder / "socket"

    @property
    def socket_folder(self) -> Path:
        return self._socket_link.readlink()

    def is_alive(self) -> bool:
        """Every process of the server holds the lock on its folder."""
        return self._files.exists() and is_held(self._files)

    def launch(self, password: str) -> None:
        """Start the server, making its data folder on first use. Does not wait for it."""
        self._files.mkdir(mode=0o700, exist_ok=True)
        self._log.write_bytes(b"")
        if os.geteuid() == 0 and self._files.stat().st_uid == 0:
            self._hand_over(*self._files.rglob("*"), self._files)
        if not self._data.exists():
            self._initialise(password)
        self._make_socket_folder()
        # After a crash these can name a process that is now someone else's.
        (self._data / "postmaster.pid").unlink(missing_ok=True)
        (self.socket_folder / f".s.PGSQL.{PORT}.lock").unlink(missing_ok=True)
        settings = _SETTINGS | {"unix_socket_directories": self.socket_folder}
        binaries = find_binaries(int((self._data / "PG_VERSION").read_text()))
        server = self._spawn(
            binaries / "postgres", "-D{files}/data", *(f"--{k}={v}" for k, v in settings.items())
        )
        threading.Thread(target=server.wait, daemon=True).start()

    def stop(self) -> None:
        if self.is_alive():
            with suppress(FileNotFoundError, ProcessLookupError):
                os.kill(int((self._data / "postmaster.pid").read_text().split()[0]), signal.SIGINT)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.is_alive():
            if time.monotonic() > deadline:
                raise self.failure("does not stop")
            time.sleep(0.005)
        if self._has_socket_folder():
            shutil.rmtree(self.socket_folder)

    def failure(self, what: str) -> TracksideError:
        lines = self._log.read_text(errors="replace").strip().splitlines() or ["it gave no reason"]
        cause = next((line for line in lines if "FATAL" in line or "error" in line), lines[-1])
        return TracksideError(f"The private database {what}: {cause}. See {self._log}.")

    def _initialise(self, password: str) -> None:
        # Made under another name, so that an interrupted first start leaves no half cluster.
        draft, password_file = self._files / "draft", self._files / "password"
        shutil.rmtree(draft, ignore_errors=True)
        password_file.write_text(password)
        self._hand_over(password_file)
        initdb = self._spawn(
            find_binaries() / "initdb",
            *("-D{files}/draft", "--pwfile={files}/password", f"--username={OWNER}"),
            *("--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", f"--lc-ctype={_ctype()}"),
        )
        failed = initdb.wait()
        password_file.unlink()
        if failed:
            raise self.failure("could not be created")
        draft.rename(self._data)

    def _spawn(self, program: Path, *arguments: str) -> subprocess.Popen[bytes]:
        """Run a program that holds the folder's lock. `{files}` in an argument is that folder."""
        root, (user, group) = os.geteuid() == 0, self._account()
        with locked(self._files) as descriptor, self._log.open("ab") as log:
            # Through the descriptor, root's stand-in needs no right to the folders above.
            files = f"/proc/self/fd/{descriptor}" if root else str(self._files)
            try:
                return subprocess.Popen(
                    [program, *(argument.replace("{files}", files) for argument in arguments)],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    cwd="/",
                    env={k: v for k, v in os.environ.items() if not k.startswith("PG")}
                    | {"LC_ALL": "C"},
                    pass_fds=[descriptor],
                    start_new_session=True,
                    user=user if root else None,
                    group=group if root else None,
                    extra_groups=[] if root else None,
                )
            except PermissionError:
                raise TracksideError(
                    f"PostgreSQL does not run as root, and user {user} may not run {program}. "
                    "Install it in a public folder, or run Trackside as an ordinary user."
                ) from None

    def _account(self) -> tuple[int, int]:
        """Whom the server runs as: its folder's owner, or for root an unprivileged stand-in."""
        status = self._files.stat()
        if status.st_uid != 0:
            return status.st_uid, status.st_gid
        try:
            account = pwd.getpwnam("postgres")
        except KeyError:
            account = pwd.getpwnam("nobody")
        return account.pw_uid, account.pw_gid

    def _hand_over(self, *paths: Path) -> None:
        if os.geteuid() == 0:
            account = self._account()
            for path in paths:
                os.chown(path, *account, follow_symlinks=False)

    def _has_socket_folder(self) -> bool:
        try:
            is_ours = self.socket_folder.name.startswith(self._socket_prefix())
            return is_ours and self.socket_folder.lstat().st_uid == self._account()[0]
        except FileNotFoundError:
            return False

    def _socket_prefix(self) -> str:
        """A copy of the home must not take over the original's socket."""
        return f"trackside-{self._files.stat().st_ino}-"

    def _make_socket_folder(self) -> None:
        """A socket's path is limited to about 100 bytes, so it cannot be under the home."""
        if not self._has_socket_folder():
            folder = Path(tempfile.mkdtemp(prefix=self._socket_prefix(), dir="/tmp"))
            self._hand_over(folder)
            self._socket_link.unlink(missing_ok=True)
            self._socket_link.symlink_to(folder)


def _ctype() -> str:
    """A locale in which lower() and \\w know more than ASCII, if the machine has one."""
    names = subprocess.getoutput("locale -a").split()
    return next((name for name in ("C.utf8", "C.UTF-8", "en_US.UTF-8") if name in names), "C")
