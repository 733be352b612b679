# @package _global_
defaults:
  - override /dataset: coco

model:
  task: captions
  epochs: 6
  data:
    _target_: vsum.training.captioned.CaptionData
    batch_size: 64
    workers: ${workers}
    words: 5000
  module:
    _target_: vsum.training.captioner.Captioner
    network:
      _target_: vsum.models.lstm.ShowAndTell
      _partial_: true
      embedding: 256
      hidden: 512
      dropout: 0.3
    optimizer:
      _target_: torch.optim.AdamW
      _partial_: true
      lr: 2e-3
      fused: true
    decay: 0.7
