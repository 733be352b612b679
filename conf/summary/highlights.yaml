_target_: vsum.summary.highlights.Highlights
ratio: 0.15
seconds: null # takes the place of ratio
