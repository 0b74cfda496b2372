"""The running system: real servers, and our processes, restarted as compose would restart them."""

import sys
import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path

from db.cluster import Cluster
from stream.kafka import Broker
from tests.support.command import Trackside
from tests.support.kafka import KafkaServer
from tests.support.webhook import Webhook

EARLY_COMMIT = (sys.executable, str(Path(__file__).with_name("early_commit.py")))


class Stage:
    """Hold `lock` while changing `processes` or `archives`."""

    def __init__(self, folder, kafka, cluster, trackside, pages, consumer_command):
        self.folder, self.kafka, self.trackside, self.pages = folder, kafka, trackside, pages
        self.url = cluster.url()
        self.broker = Broker(kafka.servers, "chaos", "chaos", partitions=6, retention_days=1)
        self.broker.ensure_topic()
        trackside.use_broker(self.broker)
        trackside.settings["database_url"] = self.url
        self.lock = threading.RLock()
        self.archives = []
        self.processes = dict.fromkeys(("monitor", "consumer 0", "consumer 1"))
        self.producer = None
        self._consumer_command = consumer_command

    def consumers(self):
        return [name for name in self.processes if name.startswith("consumer")]

    def supervise(self, done):
        while not done.wait(0.2):
            with self.lock:
                for name, process in self.processes.items():
                    if process is None or process.poll() is not None:
                        self.processes[name] = self._start(name)
                self._keep_replaying()

    def _start(self, name):
        if name == "monitor":
            return self.trackside.spawn("monitor")
        return self.trackside.spawn("consume", "--model", "fast", command=self._consumer_command)

    def _keep_replaying(self):
        """An archive is replayed from its start until a run of it succeeds."""
        if self.producer and (status := self.producer.poll()) is not None:
            self.producer = None
            if status == 0:
                self.archives.pop(0)
        if self.archives and not self.producer:
            self.producer = self.trackside.spawn("replay", self.archives[0])


@contextmanager
def running_stage(folder, consumer_command):
    with ExitStack() as stack:
        webhook = stack.enter_context(Webhook())
        cluster = Cluster(folder / "database")
        stack.enter_context(cluster.running())
        kafka = stack.enter_context(KafkaServer(folder / "kafka"))
        trackside = stack.enter_context(Trackside(folder / "commands", alert_urls=webhook.url))
        stage = Stage(folder, kafka, cluster, trackside, webhook.messages, consumer_command)
        done = threading.Event()
        supervisor = threading.Thread(target=stage.supervise, args=(done,))
        supervisor.start()
        stack.callback(supervisor.join)
        stack.callback(done.set)
        yield stage
