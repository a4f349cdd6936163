"""Gates for CI: a floor or ceiling on a field, and a limit on its drop from a stored result."""
