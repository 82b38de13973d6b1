"""Trained models on recordings from outside any study: features, recognition and alignment."""
