"""The state divergences, J(p, q) = KL(p‖q) + KL(q‖p) between mixtures, a module each.

To add one, write a module here and add its name to `Method` in settings/divergence.py. It defines

    state_divergences(first: Mixtures, second: Mixtures, seed: int) -> Float64Array

which returns shape (K, L) for K and L mixtures, or (R, K, L) for R independent random
estimates. They come centred, and few enough to pair all their Gaussians. They may hold zero
weights, and `first is second` when mixtures are compared with themselves.
"""
