"""Documents under a project's configuration: what the API, the command line, the server, pytest and IPython share."""
