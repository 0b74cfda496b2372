"""The monitor's Prometheus metrics."""

from prometheus_client import Counter, Gauge

RAISED = Counter("trackside_alerts", "Alerts raised by this monitor.", ["kind"])
MESSAGES = Counter(
    "trackside_alert_messages", "Messages, by channel and outcome.", ["channel", "outcome"]
)
OUTBOX = Gauge("trackside_outbox_alerts", "Alerts that a channel has yet to accept.", ["channel"])
BACKLOG = Gauge("trackside_monitor_lag_weeks", "Weeks of changed posts still to be judged.")
PASS_SECONDS = Gauge("trackside_monitor_pass_seconds", "How long the last pass over them took.")
