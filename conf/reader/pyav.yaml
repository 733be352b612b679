_target_: vsum.media.clips.PyAVReader
