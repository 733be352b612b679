_target_: vsum.shots.learned.LearnedShots
threshold: 0.5
weights: null # a shots.onnx from model=shot_detector; null is the shipped one
