"""Methods with no convolutional network, and their Numba kernels."""
