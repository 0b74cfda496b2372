"""Training of the models. Labelling never imports this package."""
