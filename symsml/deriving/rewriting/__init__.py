"""What a rewrite rule is, what it may know, and the ways to apply rules. The rules themselves are in `rules`."""
