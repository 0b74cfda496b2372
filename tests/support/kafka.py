"""Apache Kafka itself: one KRaft node, run from its Maven jars."""

import hashlib
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from tests.support.helpers import free_ports, wait_until

USERNAME, PASSWORD = "trackside", "test-password"
_POM = Path(__file__).with_name("kafka-pom.xml")
_COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
_JAVA = ("java", "-Xmx512m", "-XX:+UseSerialGC", "-Dlog4j2.level=INFO")
_PROPERTIES = """
process.roles=broker,controller
node.id=1
listeners={listeners}
advertised.listeners={listeners}
listener.security.protocol.map=PLAIN:PLAINTEXT,SASL:SASL_PLAINTEXT,TLS:SSL,CONTROLLER:PLAINTEXT
inter.broker.listener.name=PLAIN
controller.listener.names=CONTROLLER
controller.quorum.voters=1@127.0.0.1:{controller}
log.dirs=data
auto.create.topics.enable=false
offsets.topic.num.partitions=1
offsets.topic.replication.factor=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
group.initial.rebalance.delay.ms=0
log.cleaner.dedupe.buffer.size=4000000
sasl.enabled.mechanisms=PLAIN
listener.name.sasl.plain.sasl.jaas.config=\
org.apache.kafka.common.security.plain.PlainLoginModule required user_{username}="{password}";
ssl.keystore.type=PKCS12
ssl.keystore.location=broker.p12
ssl.keystore.password={password}
"""


class NoKafkaError(Exception):
    """This machine cannot run a broker."""


def jars():
    """The folder of Kafka's jars, fetched into the user's cache on first use."""
    if absent := [tool for tool in ("java", "keytool") if not shutil.which(tool)]:
        raise NoKafkaError(f"{absent[0]} is not installed")
    cache = user_cache_path("trackside-tests", ensure_exists=True)
    folder = cache / f"kafka-{hashlib.sha256(_POM.read_bytes()).hexdigest()[:12]}"
    if not folder.exists():
        if not shutil.which("mvn"):
            raise NoKafkaError("Maven is not installed")
        with tempfile.TemporaryDirectory(dir=cache) as draft:
            _run(["mvn", "-q", "-B", "-f", _POM, _COPY_JARS, f"-DoutputDirectory={draft}/jars"])
            if not folder.exists():
                Path(draft, "jars").rename(folder)
    return folder


class KafkaServer:
    """`with KafkaServer(folder) as server:` runs it. Its data and ports outlast a `stop`.

    `servers` is the plain listener, `sasl_servers` takes USERNAME and PASSWORD, and
    `tls_servers` shows the certificate in `ca_file`.
    """

    def __init__(self, folder):
        self._folder = folder
        self._java = [*_JAVA, "-cp", f"{jars()}/*"]
        self._process = None
        self.ca_file = folder / "broker.pem"
        ports = dict(zip(("PLAIN", "SASL", "TLS", "CONTROLLER"), free_ports(4), strict=True))
        self.servers, self.sasl_servers, self.tls_servers, _ = (
            f"127.0.0.1:{port}" for port in ports.values()
        )
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "server.properties").write_text(
            _PROPERTIES.format(
                listeners=",".join(f"{name}://127.0.0.1:{port}" for name, port in ports.items()),
                controller=ports["CONTROLLER"],
                username=USERNAME,
                password=PASSWORD,
            )
        )
        keytool = f"keytool -keystore broker.p12 -storepass {PASSWORD} -alias broker"
        for command in (
            f"{keytool} -genkeypair -keyalg EC -dname CN=broker -ext SAN=ip:127.0.0.1",
            f"{keytool} -exportcert -rfc -file broker.pem",
        ):
            _run(command.split(), folder)
        storage = "kafka.tools.StorageTool format -t dHJhY2tzaWRlLXRlc3RzMQ -c server.properties"
        _run([*self._java, *storage.split()], folder)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        """Return once the broker serves clients."""
        log = self._folder / "server.log"
        with log.open("wb") as output:
            self._process = subprocess.Popen(
                [*self._java, "kafka.Kafka", "server.properties"],
                cwd=self._folder,
                stdout=output,
                stderr=output,
                # A process group with a frozen member can be sent SIGHUP.
                start_new_session=True,
            )
        try:
            wait_until(
                lambda: "Kafka Server started" in log.read_text() or self._process.poll(), 180
            )
            assert self._process.poll() is None, log.read_text()[-3000:]
        except BaseException:
            self.kill()
            raise

    def stop(self):
        """Shut down in good order."""
        self._process.terminate()
        self._process.wait(120)

    def kill(self):
        self._process.kill()
        self._process.wait()

    def freeze(self):
        """Keep every connection open, and answer nothing."""
        os.kill(self._process.pid, signal.SIGSTOP)

    def thaw(self):
        os.kill(self._process.pid, signal.SIGCONT)


def _run(command, folder=None):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise NoKafkaError(f"{command[0]} failed: {(done.stdout + done.stderr).strip()[:400]}")
