# @package _global_
# DeepSSS's first baseline: colour histograms alone.
defaults:
  - override /shots: histogram
  - override /scenes: deepsss

scenes:
  alpha: 0
  theta: 0.6
