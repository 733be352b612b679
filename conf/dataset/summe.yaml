_target_: vsum.data.summaries.SumMe
name: summe
task: summaries
root: ${oc.env:VSUM_DATA,data}/summe
