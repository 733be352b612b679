# Otani et al., section 3.3.1.
sampling:
  _target_: vsum.media.clips.Sampling
  frames: 5
  step: 1.0
network:
  _target_: vsum.models.embeddings.TanhTowers
  _partial_: true
  hidden: 1000
  dim: 300
loss:
  _target_: vsum.training.losses.MarginLoss
  negatives: 20
optimizer:
  _target_: torch.optim.Adam
  _partial_: true
  lr: 2e-4
decay: 1.0
batch_size: 128
epochs: 4
