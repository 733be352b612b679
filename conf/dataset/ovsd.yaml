_target_: vsum.data.boundaries.SceneLabels
name: ovsd
task: scenes
root: ${oc.env:VSUM_DATA,data}/ovsd
only: null # the name of one film
