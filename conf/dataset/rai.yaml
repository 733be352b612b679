_target_: vsum.data.boundaries.SceneLabels
name: rai
task: scenes
root: ${oc.env:VSUM_DATA,data}/rai
only: null # the name of one film
