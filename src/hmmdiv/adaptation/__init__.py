"""Speaker warps and transforms."""
