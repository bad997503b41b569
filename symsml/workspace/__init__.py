"""Documents under a project's configuration: what the command line, pytest and IPython share."""
