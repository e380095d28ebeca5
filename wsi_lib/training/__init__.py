"""Learning what counts as the same sense, from the sense labels of other words."""
