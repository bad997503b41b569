"""The language server. `checker` keeps the open documents checked, and `language_server` speaks to the editor."""
