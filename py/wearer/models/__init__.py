"""Whatever answers `infer`."""
