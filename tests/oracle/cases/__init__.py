"""The cases of each family of operators. Every module here is loaded."""
