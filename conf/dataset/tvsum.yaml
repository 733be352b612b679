_target_: vsum.data.summaries.TvSum
name: tvsum
task: summaries
root: ${oc.env:VSUM_DATA,data}/tvsum
