"""Text to labels and entities, with the training of the models that give them."""
