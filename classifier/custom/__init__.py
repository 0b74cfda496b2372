"""Models that users bring: trained on their own labels, or taken from Hugging Face."""
