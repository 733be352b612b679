_target_: vsum.data.clips.MsrVtt
name: msrvtt
task: retrieval
root: ${oc.env:VSUM_DATA,data}/msrvtt
split: test
