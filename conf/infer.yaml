defaults:
  - base
  - _self_
  - logger: null
  - experiment: null
  - override hydra/job_logging: none

inputs: []
out: outputs
task: all # shots, scenes, summary
checkpoint: null
captioner: null
query: null
export: ""
render: true
# This job takes every `parts`-th video, from number `part` on.
part: 0
parts: 1
