"""What a group's final models imply, set against aligned speech (Bilmes, sections 4 and 5)."""
