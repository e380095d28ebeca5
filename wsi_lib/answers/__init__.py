"""Senses that were found earlier: matched with gold, saved, read back and assigned to."""
