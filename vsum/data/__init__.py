"""Readers of data sets, and generated data."""
