"""Hydra configs, installed as vsum.conf."""
