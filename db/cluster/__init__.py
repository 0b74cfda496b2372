"""The private PostgreSQL cluster, which commands use when no database is configured."""

from db.cluster.cluster import Cluster

__all__ = ["Cluster"]
