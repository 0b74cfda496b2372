"""The labels of the built-in watches."""

from msgspec.structs import replace

from classifier.heads import Head

SENTIMENT = Head("sentiment", ("negative", "neutral", "positive"))
INTENT = Head("intent", ("complaint", "request", "suggestion", "praise", "other"))
URGENT = Head("urgent", ("urgent",), multi=True)
RAILWAY_TOPICS = Head(
    "topics",
    (
        "punctuality", "cleanliness", "catering", "water", "electrical", "maintenance", "bedroll",
        "staff", "corruption", "security", "medical", "safety", "crowding", "ticketing", "refund",
        "amenities", "accessibility", "luggage", "schedule",
    ),
    multi=True,
)  # fmt: skip
SERVICE_TOPICS = Head(
    "topics",
    (
        "water", "electricity", "health", "education", "roads", "traffic", "transport", "waste",
        "policing", "documents", "land", "tax", "agriculture", "telecoms", "corruption",
    ),
    multi=True,
)  # fmt: skip

HEADS = {
    "railway": (SENTIMENT, INTENT, URGENT, RAILWAY_TOPICS),
    "services": (SENTIMENT, INTENT, URGENT, SERVICE_TOPICS),
    "general": (SENTIMENT, INTENT, URGENT),
}

SHARED_NAMES = {
    "railway": {"sentiment": "stance", "topics": "railway_topics"},
    "services": {"sentiment": "stance", "topics": "service_topics"},
    "general": {"sentiment": "tone"},
}
"""What a watch's heads are called where all watches meet: in the encoder and its examples."""

SHARED_HEADS = (
    replace(SENTIMENT, name="stance"),
    replace(SENTIMENT, name="tone"),
    INTENT,
    URGENT,
    replace(RAILWAY_TOPICS, name="railway_topics"),
    replace(SERVICE_TOPICS, name="service_topics"),
)
