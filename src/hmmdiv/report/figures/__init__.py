"""The figures. Each is a function from a view to a sheet, listed in `report.contents`."""
