# @package _global_
# evaluate.py -m sweep=deepsss experiment=paper dataset=films dataset.only=NAME: maximizes F.
defaults:
  - override /hydra/sweeper: optuna

hydra:
  sweeper:
    direction: maximize
    n_trials: 40
    n_jobs: 1
    max_failure_rate: 1.0 # a failed trial is reported, and the study goes on
    sampler:
      seed: 0
    params:
      scenes.alpha: range(0.1, 1.0, step=0.1)
      scenes.theta: range(0.05, 0.85, step=0.05)
