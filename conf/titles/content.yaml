_target_: vsum.scenes.titles.ContentTitles
