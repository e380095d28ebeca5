"""The senses of a data set: induced, matched with gold, saved, read back and assigned to."""
