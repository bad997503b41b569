"""Named rewrite rules on terms, and the orders in which they are tried. The checker proves each line they propose."""
