"""Metrics, as plain functions of (truth, prediction)."""
