_target_: vsum.shots.thresholds.ThresholdShots
rules:
  - _target_: vsum.shots.thresholds.HistogramJumps
    gamma: 0.25
