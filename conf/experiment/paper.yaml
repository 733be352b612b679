# @package _global_
# Otani et al. for the joint model and summaries; DeepSSS for shots and scenes.
defaults:
  - override /backbone: vgg16
  - override /text_encoder: minilm
  - override /embedding: paper
  - override /shots: histogram
  - override /scenes: deepsss
  - override /summary: paper
