_target_: vsum.scenes.deepsss.DeepSSS
alpha: 0.5
theta: 0.3
min_shots: 8
