"""Reading claims about laws that no formula specifies. Only `notation` loads before such a claim is met."""
