"""Methods built on convolutional networks, and their trainer."""
