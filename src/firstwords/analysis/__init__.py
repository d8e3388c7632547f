"""What a trained speech encoder knows of meanings, phones, syllables and words."""
