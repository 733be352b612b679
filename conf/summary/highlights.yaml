_target_: vsum.summary.highlights.Highlights
ratio: 0.15
seconds: null # takes the place of ratio
pace: 4.0 # the usual seconds of a clip where nobody speaks
coverage: 0.5 # 0 takes the best moments, wherever they are
