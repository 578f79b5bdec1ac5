"""Mertens, "On the Vapnik-Chervonenkis dimension of the Ising-perceptron"."""
