network:
  _target_: vsum.models.importance.VasNet
  _partial_: true
  dropout: 0.5
optimizer:
  _target_: torch.optim.AdamW
  _partial_: true
  lr: 5e-5
  weight_decay: 1e-05
decay: 1.0
epochs: 12
