"""Torch networks and the checkpoint format. Nothing here imports Lightning."""
