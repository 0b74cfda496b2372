"""Published methods, for `train --recipe` and `compare`. Other commands load them on demand."""
