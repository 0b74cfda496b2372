"""Labels and stores batches of events, and the Kafka loop around that step."""
