"""LightningModules, their networks and losses. Only the modules import Lightning."""
