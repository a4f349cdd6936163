"""Everything that can change a score: the options, each benchmark's rules, and the signature that names them."""
