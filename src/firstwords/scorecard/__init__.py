"""The papers' claims, judged by the recorded results."""
