"""What a post names, its language, and whether a program wrote it. Rules and lists, no model."""

from classifier.entities.extractor import Entities
from classifier.entities.gazetteer import Station, read_stations

__all__ = ["Entities", "Station", "read_stations"]
