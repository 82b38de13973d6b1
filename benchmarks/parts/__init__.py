"""Each module has `measure(setting: Setting) -> Iterator[Row]`."""
