# @package _global_
# The network and its optimizer come from the `summarizer` group.
defaults:
  - /summarizer: context
  - override /dataset: tvsum

fold: null # from 0; with none, it trains on every video
folds: 5
splits: null # one of the field's split files, in place of true folds
protocol: spans # for the fold's test videos

model:
  task: summaries
  epochs: ${summarizer.epochs}
  data:
    _target_: vsum.training.importance.RatedData
    step: 2.0 # seconds between frames
    folds:
      _target_: vsum.data.folds.Folds
      fold: ${fold}
      folds: ${folds}
      splits: ${splits}
  module:
    _target_: vsum.training.importance.ImportanceRegressor
    network: ${summarizer.network}
    optimizer: ${summarizer.optimizer}
    decay: ${summarizer.decay}
