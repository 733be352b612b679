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
importance: null
subtitles: null # a file, in place of any that are found
screen_text: true
title: null # what the video is about
query: null
export: ""
render: true
# This job takes every `parts`-th video, from number `part` on.
part: 0
parts: 1
