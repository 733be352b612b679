_target_: vsum.data.boundaries.SceneLabels
name: bbc
task: scenes
root: ${oc.env:VSUM_DATA,data}/bbc
only: null # the name of one film
annotator: 0
