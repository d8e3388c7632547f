"""Part III: the grounded encoders and the Bayesian segmenters, working together."""
