"""The files that we write, each with the code that reads it back."""
