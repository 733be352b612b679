_target_: vsum.summary.windows.Uniform
ratio: 0.15
seconds: null # takes the place of ratio
