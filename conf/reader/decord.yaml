_target_: vsum.video.clips.DecordReader
