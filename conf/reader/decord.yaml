_target_: vsum.media.clips.DecordReader
