"""Scoring methods on data sets. Each module returns a `Result` for one task."""
