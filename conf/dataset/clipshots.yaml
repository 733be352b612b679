_target_: vsum.data.boundaries.ClipShots
name: clipshots
task: shots
root: ${oc.env:VSUM_DATA,data}/clipshots
part: test
