_target_: vsum.data.summaries.FeatureFile
name: h5
task: summaries
root: ${oc.env:VSUM_DATA,data}/h5
fps: 30 # the files state no frame rate
