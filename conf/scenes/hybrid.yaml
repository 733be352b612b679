_target_: vsum.scenes.deepsss.AnyOf
methods:
  - _target_: vsum.scenes.deepsss.DeepSSS
    alpha: 0
    theta: 0.6
    min_shots: 8
  - _target_: vsum.scenes.deepsss.AtFades
