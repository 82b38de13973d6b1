"""ADD, GADD and the state divergences under them."""
