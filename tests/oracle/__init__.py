"""Checks every operator against PyTorch, through the C API. cases/ says how for each family."""
