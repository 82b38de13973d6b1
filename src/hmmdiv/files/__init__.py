"""Reading what people save, and writing files whole or not at all."""
