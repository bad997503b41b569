"""The words in which papers describe functions and sets, and what those words declare."""
