"""Tables whose columns have roles, however they are stored."""
