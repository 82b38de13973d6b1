"""What a divergence between models is good for, after Silva and Narayanan's introduction."""
