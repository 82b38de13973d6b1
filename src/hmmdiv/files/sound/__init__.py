"""Recordings of any format, as the corpus check and the front end both read them."""
