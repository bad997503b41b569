"""The parts of the parser that each read one kind of phrase."""
