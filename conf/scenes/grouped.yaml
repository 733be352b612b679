_target_: vsum.scenes.grouped.GroupedScenes
count: null # found from the film unless given
min_seconds: 0
