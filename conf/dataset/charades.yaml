_target_: vsum.data.charades.CharadesSta
name: charades
task: moments
root: ${oc.env:VSUM_DATA,data}/charades
part: test
