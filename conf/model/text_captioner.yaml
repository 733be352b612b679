# @package _global_
# The recipe of the shipped captioner: no images are needed.
defaults:
  - override /dataset: coco_text

model:
  task: captions
  epochs: 3
  data:
    _target_: vsum.training.captioned.CaptionData
    batch_size: 128
    workers: ${workers}
    words: 5000
  module:
    _target_: vsum.training.captioner.Captioner
    network:
      _target_: vsum.models.lstm.TextTrainedShowAndTell
      _partial_: true
      embedding: 256
      hidden: 512
      dropout: 0.1
      noise: 0.5
    optimizer:
      _target_: torch.optim.AdamW
      _partial_: true
      lr: 3e-3
      fused: true
    decay: 0.35
