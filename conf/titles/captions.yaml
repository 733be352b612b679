_target_: vsum.scenes.titles.CaptionTitles
