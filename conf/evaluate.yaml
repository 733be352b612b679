defaults:
  - base
  - _self_
  - dataset: summe
  - logger: null
  - experiment: null
  - sweep: null
  - override hydra/job_logging: none

checkpoint: null
captioner: null
importance: null
screen_text: true
protocol: spans # for summaries; or knapsack, over the data set's segments
figures: true
