"""Files to typed data: phoneme text, captions, synthetic speech, the picture book."""
