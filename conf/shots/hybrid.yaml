_target_: vsum.shots.thresholds.ThresholdShots
rules:
  - _target_: vsum.shots.thresholds.HistogramJumps
    gamma: 0.25
  - _target_: vsum.shots.thresholds.FadesToBlack
    level: 0.09
