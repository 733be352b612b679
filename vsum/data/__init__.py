"""LightningDataModules, and the readers of label files."""
