# @package _global_
# The recipe of the shipped shot detector.
defaults:
  - override /dataset: splices

model:
  task: splices
  epochs: 20
  data:
    _target_: vsum.training.transitions.SpliceData
    batch_size: 16
    workers: ${workers}
  module:
    _target_: vsum.training.transitions.TransitionClassifier
    network:
      _target_: vsum.models.transitions.TransitionNet
      _partial_: true
      width: 80
    optimizer:
      _target_: torch.optim.AdamW
      _partial_: true
      lr: 4e-3
      weight_decay: 0.1
    decay: 0.83
