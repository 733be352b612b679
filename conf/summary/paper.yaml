_target_: vsum.summary.medoids.Medoids
ratio: 0.15
seconds: null # takes the place of ratio
