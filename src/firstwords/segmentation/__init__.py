"""Bayesian word segmentation of phoneme strings. Nothing here imports torch."""
