_target_: vsum.data.boundaries.SceneLabels
name: films
task: scenes
root: ${oc.env:VSUM_DATA,data}/films
only: null # the name of one film
