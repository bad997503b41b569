"""Named rewrite rules on terms, and the ways to chain them. They propose lines; the checker proves each one."""
