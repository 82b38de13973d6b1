"""The state divergences, J(p, q) = KL(p‖q) + KL(q‖p) between mixtures, a module each.

To add one, write a module here and add its name to `Method` in settings/divergence.py. It defines

    state_divergences(first: Mixtures, second: Mixtures, seed: int) -> Float64Array

which returns shape (K, L) for pools of K and L mixtures, or (R, K, L) for R independent random
estimates. Pools come centred and small enough to pair all their Gaussians. They may hold zero
weights, and `first is second` when a pool is compared with itself.
"""
