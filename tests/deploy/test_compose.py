"""The compose file as Docker Compose reads it, and its services as plain processes."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

import pytest

from tests.support.helpers import free_ports, missing, query, wait_until
from tests.support.jetstream_server import JetstreamServer
from tests.support.x_server import TOKEN, XServer

SAMPLE = Path(__file__).parents[2] / "trackside" / "sample"


def _compose():
    for command in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(command[0]):
            helped = subprocess.run([*command, "config", "--help"], capture_output=True, text=True)
            if "--format" in helped.stdout:  # which the retired version 1 lacks
                return command
    return missing("Docker Compose 2.20 or later is not installed.")


@pytest.fixture
def services(checkout):
    subprocess.run(["make", ".env"], cwd=checkout, check=True, capture_output=True)

    def read(**variables):
        done = subprocess.run(
            [*_compose(), "config", "--format", "json"],
            cwd=checkout,
            env={"PATH": os.environ["PATH"], "HOME": Path.home(), **variables},
            capture_output=True,
            text=True,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)["services"]

    return read


@pytest.fixture
def everything(services):
    return services(
        COMPOSE_PROFILES="*", TRACKSIDE_X_BEARER_TOKEN=TOKEN, X_OPTIONS="--watch railway"
    )


def test_by_default_the_sample_is_replayed_and_no_live_source_runs(services):
    assert services().keys() == {
        *("kafka", "postgres", "consumer", "monitor", "dashboard"),
        *("sample-railway", "sample-services"),
    }


def test_live_sources_can_take_the_samples_place(services):
    names = services(COMPOSE_PROFILES="bluesky,x").keys()
    assert names == {"kafka", "postgres", "consumer", "monitor", "dashboard", "bluesky", "x"}


def test_ports_are_on_loopback_and_lasting_services_are_checked_and_restarted(everything):
    ports = [port for service in everything.values() for port in service.get("ports", ())]
    assert [port["host_ip"] for port in ports] == ["127.0.0.1"] * 3
    for name in everything.keys() - {"cli", "sample-railway", "sample-services"}:
        assert everything[name]["restart"] == "unless-stopped"
        assert everything[name]["healthcheck"]["test"]
        assert everything[name]["volumes"][0]["type"] == "volume"
    kafka = everything["kafka"]
    assert kafka["volumes"][0]["target"] == kafka["environment"]["KAFKA_LOG_DIRS"]


def test_each_secret_goes_only_where_it_is_needed(everything):
    def holders(secret):
        return {name for name, service in everything.items() if secret in json.dumps(service)}

    password = everything["postgres"]["environment"]["POSTGRES_PASSWORD"]
    assert holders(password) == {"postgres", "consumer", "monitor", "dashboard", "cli"}
    assert holders(TOKEN) == {"x"}


def _answer(request):
    """None while the dashboard is still starting."""
    try:
        return urlopen(request)
    except HTTPError as refusal:
        refusal.close()
    except URLError:
        pass


def test_our_services_work_together_as_plain_processes(
    everything, trackside, checkout, broker, database_url
):
    shutil.copytree(SAMPLE, trackside.folder / "sample")
    shutil.copy(checkout / "trackside.toml", trackside.folder)
    [port] = free_ports(1)
    trackside.settings |= {"kafka_topic": broker.topic, "kafka_group": broker.group}
    password = everything["postgres"]["environment"]["POSTGRES_PASSWORD"]
    here = {
        "kafka:19092": broker.servers,
        f"postgresql://trackside:{password}@postgres:5432/trackside": database_url,
        "0.0.0.0": "127.0.0.1",
    }

    def start(name, **more):
        settings = {
            variable.removeprefix("TRACKSIDE_").lower(): here.get(value, value)
            for variable, value in everything[name]["environment"].items()
        }
        return trackside.spawn(*everything[name]["command"], **settings, **more)

    with XServer() as x, JetstreamServer() as sky:
        daemons = [start("consumer") for _ in range(everything["consumer"]["deploy"]["replicas"])]
        daemons += [start("monitor"), start("dashboard", dashboard_port=port)]
        daemons += [start("x", x_url=x.url), start("bluesky", bluesky_url=sky.url)]
        for name in ("sample-railway", "sample-services", "cli"):
            process = start(name)
            assert process.wait(120) == 0, process.log
        wait_until(lambda: x.streams and sky.connections)
        x.post("Please send a doctor to coach S5 of 12951 #IndianRailways")
        sky.post("Hakuna umeme tangu jana")
        posts = 2 + sum(len(file.read_bytes().splitlines()) for file in SAMPLE.glob("*.jsonl"))
        wait_until(lambda: query(database_url, "SELECT count(*) FROM posts") == [(posts,)], 120)
        wait_until(lambda: query(database_url, "SELECT FROM alert_posts WHERE source = 'x'"))

        token = everything["dashboard"]["environment"]["TRACKSIDE_DASHBOARD_TOKEN"]
        signed = Request(f"http://127.0.0.1:{port}/", headers={"Authorization": f"Bearer {token}"})
        with wait_until(lambda: _answer(signed)) as page:
            assert "sign-in" not in page.url
            assert b"railway" in page.read()
        _, _, *check = everything["consumer"]["healthcheck"]["test"]
        assert len(trackside.run(*check).stdout.split(",")) == len(daemons) == 6
        assert [daemon.stop() for daemon in daemons] == [0] * 6
