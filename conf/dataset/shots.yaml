_target_: vsum.data.boundaries.ShotLabels
name: shots
task: shots
root: ${oc.env:VSUM_DATA,data}/shots
