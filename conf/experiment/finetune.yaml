# @package _global_
# Train the image backbone with the joint model, from decoded and augmented clips.
workers: 2
embedding:
  batch_size: 16
  sampling:
    frames: 4
model:
  data:
    _target_: vsum.training.captioned.PixelClipData
  module:
    _target_: vsum.training.joint.FinetunedJointEmbedding
    backbone_lr: 1e-6
