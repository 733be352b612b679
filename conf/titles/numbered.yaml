_target_: vsum.scenes.titles.NumberedTitles
