_target_: vsum.video.clips.PyAVReader
