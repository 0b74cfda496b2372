"""The process behind `db start`. It uses the cluster like any command, until SIGTERM."""

import signal
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path

from db.cluster import Cluster


def _serve(cluster: Cluster, listener: socket.socket) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with cluster.running(), listener:
        print("ready", flush=True)
        while True:
            with suppress(OSError):
                client, _ = listener.accept()
                threading.Thread(target=_join, args=(client, cluster), daemon=True).start()


def _join(client: socket.socket, cluster: Cluster) -> None:
    with client, socket.socket(socket.AF_UNIX) as server, suppress(OSError):
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server.connect(str(cluster.socket_path))
        answers = threading.Thread(target=_copy, args=(server, client), daemon=True)
        answers.start()
        _copy(client, server)
        answers.join()


def _copy(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(1 << 18):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


if __name__ == "__main__":
    _serve(Cluster(Path(sys.argv[1])), socket.socket(fileno=int(sys.argv[2])))
