_target_: vsum.scenes.deepsss.DeepSSS
# α and θ were chosen on Big Buck Bunny, by benchmarks/deepsss.py.
alpha: 0.8
theta: 0.15
min_shots: 8
