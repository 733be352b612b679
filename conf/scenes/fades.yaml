_target_: vsum.scenes.deepsss.AtFades
