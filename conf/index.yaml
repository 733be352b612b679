defaults:
  - base
  - _self_
  - override hydra/job_logging: none

inputs: []
index: null # a folder; by default one among the user's data
checkpoint: null
screen_text: true
# This job takes about one video in `parts`, and jobs with other values of `part` take the rest.
part: 0
parts: 1
