"""Every setting's type, range, default and description."""
