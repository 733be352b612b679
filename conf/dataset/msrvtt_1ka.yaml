_target_: vsum.data.clips.MsrVtt1kA
name: msrvtt_1ka
task: retrieval
root: ${oc.env:VSUM_DATA,data}/msrvtt
split: test
