_target_: vsum.data.clips.OwnClips
name: clips
task: retrieval
root: ${oc.env:VSUM_DATA,data}/clips
split: test
