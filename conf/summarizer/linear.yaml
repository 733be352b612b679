network:
  _target_: vsum.models.importance.LinearProbe
  _partial_: true
  dropout: 0.5
optimizer:
  _target_: torch.optim.AdamW
  _partial_: true
  lr: 3e-4
  weight_decay: 1
decay: 0.85
epochs: 12
