"""The tables for readers. Each is a function from a view to a listing, in `report.contents`."""
