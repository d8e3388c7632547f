"""Networks that learn to match speech with pictures."""
