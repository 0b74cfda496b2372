"""What every part agrees on: the events, their wire format, the watch, the Kafka connection."""
