# @package _global_
# DeepSSS's third baseline: histograms and fades, without text.
defaults:
  - override /shots: hybrid
  - override /scenes: hybrid
