# @package _global_
# DeepSSS's second baseline: fades to black alone.
defaults:
  - override /shots: fades
  - override /scenes: fades
