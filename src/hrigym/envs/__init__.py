"""The tasks, one to a module, and the registry that names them."""
