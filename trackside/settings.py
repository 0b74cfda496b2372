"""Settings, from TRACKSIDE_* variables and the config file. docs/settings.md describes each."""

import os
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
from platformdirs import user_data_path
from pydantic import Field, FilePath, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from stream.builtin import BUILT_IN
from stream.errors import TracksideError
from stream.watch import Watch

if TYPE_CHECKING:
    from stream.kafka import Broker

Port = Annotated[int, Field(ge=0, le=65535)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TRACKSIDE_", env_ignore_empty=True, frozen=True)

    home: Path = user_data_path("trackside")
    database_url: SecretStr | None = None
    database_name: str = "trackside"
    database_port: Port = 54329
    analyst_password: SecretStr | None = None
    retention_days: PositiveInt | None = None
    stations_file: FilePath | None = None

    kafka: Annotated[str, Field(pattern=r"^[^\s,/]+(,\s*[^\s,/]+)*$")] | None = None
    kafka_topic: str = "trackside.events"
    kafka_group: str = "trackside"
    kafka_partitions: PositiveInt = 6
    kafka_retention_days: PositiveInt = 7
    kafka_security_protocol: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = "PLAINTEXT"
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "PLAIN"
    kafka_username: str | None = None
    kafka_password: SecretStr | None = None
    kafka_ca_file: FilePath | None = None
    kafka_cert_file: FilePath | None = None
    kafka_key_file: FilePath | None = None

    x_bearer_token: SecretStr | None = None
    x_daily_cap: PositiveInt = 2_000
    x_reposts: bool = False
    x_url: str = "https://api.x.com"
    bluesky_url: str = "wss://jetstream2.us-east.bsky.network/subscribe"

    alert_urls: SecretStr | None = None
    alert_sensitivity: Literal["low", "normal", "high"] = "normal"
    dashboard_host: str = "127.0.0.1"
    dashboard_port: Port = 8470
    dashboard_url: str | None = None
    dashboard_token: SecretStr | None = None

    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["text", "json"] = "text"
    metrics_host: str = "127.0.0.1"
    metrics_port: Port = 0
    hang_seconds: PositiveInt = 180

    watches: dict[str, Any] = {}

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        """Variables outrank the config file, whose values come as arguments."""
        return env_settings, init_settings

    def all_watches(self) -> dict[str, Watch]:
        """The built-in watches, changed and added to by the config file."""
        watches = dict(BUILT_IN)
        for name, table in self.watches.items():
            base = msgspec.to_builtins(watches[name]) if name in watches else {}
            try:
                watches[name] = msgspec.convert({**base, **table, "name": name}, Watch)
            except (msgspec.ValidationError, TypeError) as error:
                raise TracksideError(f"Bad setting in [watches.{name}]: {error}.") from None
        return watches

    def watch(self, name: str) -> Watch:
        watches = self.all_watches()
        if name not in watches:
            raise TracksideError(f"There is no watch {name!r}. Choose from {', '.join(watches)}.")
        return watches[name]

    def for_demo(self) -> "Settings":
        """The demo has a database of its own, and touches no broker or alert channel."""
        unset = dict.fromkeys(("database_url", "kafka", "retention_days", "alert_urls"))
        return self.model_copy(update={**unset, "database_name": "demo", "watches": {}})

    def broker(self) -> "Broker | None":
        if self.kafka is None:
            return None
        from stream.kafka import Broker

        security: dict[str, object] = {
            "security_protocol": self.kafka_security_protocol,
            "ssl_cafile": self.kafka_ca_file,
            "ssl_certfile": self.kafka_cert_file,
            "ssl_keyfile": self.kafka_key_file,
        }
        if self.kafka_security_protocol.startswith("SASL"):
            if not (self.kafka_username and self.kafka_password):
                raise TracksideError(
                    "SASL needs TRACKSIDE_KAFKA_USERNAME and TRACKSIDE_KAFKA_PASSWORD."
                )
            security |= {
                "sasl_mechanism": self.kafka_sasl_mechanism,
                "sasl_plain_username": self.kafka_username,
                "sasl_plain_password": self.kafka_password.get_secret_value(),
            }
        return Broker(
            self.kafka,
            self.kafka_topic,
            self.kafka_group,
            self.kafka_partitions,
            self.kafka_retention_days,
            {name: str(value) for name, value in security.items() if value},
        )


def read_settings() -> Settings:
    try:
        settings = Settings(**_config_file())
    except ValidationError as invalid:
        error = invalid.errors()[0]
        name = str(error["loc"][0])
        if error["type"] == "extra_forbidden":
            raise TracksideError(f"The config file has an unknown setting: {name}.") from None
        raise TracksideError(f"Bad setting TRACKSIDE_{name.upper()}: {error['msg']}.") from None
    settings.all_watches()
    return settings.model_copy(update={"home": settings.home.expanduser().absolute()})


def _config_file() -> dict[str, Any]:
    named = os.environ.get("TRACKSIDE_CONFIG")
    path = Path(named or "trackside.toml")
    if not named and not path.exists():
        return {}
    try:
        config = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise TracksideError(f"Cannot read the config file {path}: {error}.") from None
    return dict(_anchored(config, "", path.absolute().parent))


def _anchored(value: Any, key: str, folder: Path) -> Any:
    """Files and models that lie beside the config file are found from any working folder."""
    if isinstance(value, dict):
        return {name: _anchored(inner, name, folder) for name, inner in value.items()}
    if isinstance(value, list):
        return [_anchored(inner, key, folder) for inner in value]
    if isinstance(value, str) and key.endswith(("_file", "model", "models")):
        beside = folder / Path(value).expanduser()
        return str(beside) if beside.exists() and value not in ("fast", "accurate") else value
    return value
