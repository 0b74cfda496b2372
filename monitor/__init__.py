"""Alerts, the dashboard, reports and exports."""
