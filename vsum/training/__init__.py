"""LightningModules, DataModules, losses and loggers."""
