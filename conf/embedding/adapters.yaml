sampling:
  _target_: vsum.media.clips.Sampling
  frames: 8
  step: null
network:
  _target_: vsum.models.embeddings.Adapters
  _partial_: true
  hidden: 256
  dropout: 0.3
loss:
  _target_: vsum.training.losses.InfoNCE
  temperature: 0.02
optimizer:
  _target_: torch.optim.AdamW
  _partial_: true
  lr: 3e-4
  weight_decay: 0.1
decay: 0.8
batch_size: 256
epochs: 8
